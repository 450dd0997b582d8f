#include "limit.h"

#include <math.h>

#include "balance.h"
#include "text/words.h"

/* A roof or a pipe is a limit from this share on, as it is for the profiler. */
#define SATURATED 0.8

/* A part of the task this large is worth naming. */
#define LARGE_PART 0.25

struct wording {
    const char *pipe; /* how its name begins */
    const char *heading, *advice;
};

#define LESS_ARITHMETIC "Do less arithmetic: use a narrower data type, or avoid padding."

static const struct wording pipe_wordings[] = {
    {"cube", "Arithmetic", LESS_ARITHMETIC},
    {"vector", "Arithmetic", LESS_ARITHMETIC},
    {"mte1", "Loads from L1", "Use larger tiles in L0, so that each load serves more arithmetic."},
    {"mte2", "Loads from GM",
     "Reuse data that is on the chip, and load it in large, contiguous pieces."},
    {"mte3", "Stores",
     "Keep intermediate results on the chip, and store in large, contiguous pieces."},
    {"fixp", "Draining L0C", "Accumulate more in L0C before each result is written out."},
    {"scalar", "Scalar work or waits",
     "Move index arithmetic and branches out of the inner loops. Scalar's time can include waiting "
     "for other pipes and cores, which a timeline would show."},
    {"", "One pipe",
     "Give that pipe fewer instructions; the source page shows where they come from."},
};

static const struct wording *wording_of(struct text pipe)
{
    const struct wording *wording = pipe_wordings;

    while (!text_take_start(&pipe, wording->pipe))
        wording++;
    return wording;
}

/* The sub-cores of a kind delay nothing if they all end well before their blocks do. */
static bool ends_early(const struct durations *durations, enum core_kind core)
{
    double longest = 0;

    for (size_t i = 0; i < durations->subcores.count; i++)
        if (core_kind_of(durations->subcores.items[i].name) == core)
            longest = fmax(longest, durations->subcores.items[i].median);
    return longest > 0 && longest < SATURATED * durations->longest.median;
}

/* The busiest unit or pipe that can hold up a block, or NULL. */
static const struct distribution *find_busiest(const struct activity *activity,
                                               const struct durations *durations)
{
    const struct distribution *busiest = NULL;

    for (size_t i = 0; i < activity->pipes.count && activity->basis != OF_CYCLES; i++) {
        const struct distribution *pipe = &activity->pipes.items[i];

        if (!ends_early(durations, pipe->scope) && (!busiest || pipe->median > busiest->median))
            busiest = pipe;
    }
    return busiest;
}

/* Where blocks take turns on the cores, a share of the task understates how busy a pipe is. */
static bool is_saturated(const struct distribution *pipe, const struct summary *summary,
                         const struct durations *durations)
{
    double task_ns = (double)summary->operation.dur_ns, block_ns = durations->longest.median;
    bool is_understated = summary->activity.basis == OF_TASK && block_ns > 0 && task_ns > block_ns;

    return pipe->median * (is_understated ? task_ns / block_ns : 1) >= SATURATED;
}

/* To say that no pipe is busy takes the figures of both a unit and the other pipes. */
static bool knows_all_pipes(const struct activity *activity)
{
    return activity->basis == OF_SIMULATION ||
           (activity_has(activity, true) && activity_has(activity, false));
}

static void say_pipes(struct buffer *finding, struct buffer *advice, const struct summary *summary,
                      const struct durations *durations)
{
    const struct activity *activity = &summary->activity;
    const struct distribution *pipe = find_busiest(activity, durations);

    if (pipe && is_saturated(pipe, summary, durations)) {
        buffer_printf(finding, "%s. On", wording_of(pipe->name)->heading);
        buffer_add_string(advice, wording_of(pipe->name)->advice);
    } else if (pipe && knows_all_pipes(activity)) {
        buffer_add_string(finding,
                          "Latency, since no pipe is busy throughout a block. At most, on");
        buffer_add_string(advice, "Overlap loads, arithmetic and stores, as double buffering does, "
                                  "and remove the waits that are not needed.");
    } else {
        buffer_add_string(finding, "It cannot be told without the active time of every pipe.");
        buffer_add_string(
            advice,
            activity->simulated
                ? "Decode the simulator's whole folder, with its trace.json."
                : "Record with msprof op --aic-metrics=Default, and decode the whole folder.");
        return;
    }
    buffer_printf(finding, " the %s cores %.*s is active for a median %s of %s.",
                  core_kind_names[pipe->scope], TEXT_BRIEF(pipe->name),
                  words_share(pipe->median).text, basis_phrases[activity->basis]);
}

static void say_roof(struct buffer *finding, struct buffer *advice,
                     const struct roofline_point *point)
{
    bool is_compute = roofline_is_compute_bound(point);

    buffer_printf(finding, "%s. %.*s, on the %.*s chart, reaches %s of its roof.",
                  is_compute ? "Arithmetic" : "Bandwidth", TEXT_BRIEF(point->name),
                  TEXT_BRIEF(point->chart), words_share(point->ratio).text);
    buffer_add_string(advice, is_compute
                                  ? LESS_ARITHMETIC
                                  : "Move fewer bytes on that path: reuse data in larger tiles, "
                                    "or use a narrower data type.");
}

const char *say_limit(struct buffer *finding, struct buffer *links, struct buffer *advice,
                      const struct summary *summary, const struct durations *durations,
                      const struct roofline *roofline)
{
    const struct distribution *blocks = &durations->longest;
    double task_ns = (double)summary->operation.dur_ns, excess_ns = blocks->max - blocks->median;
    bool knows_blocks = task_ns > 0 && blocks->max > 0 && blocks_fit_task(durations, task_ns);
    const char *evidence = "pipes";

    if (knows_blocks && excess_ns >= LARGE_PART * task_ns) {
        evidence = "block_durations";
        buffer_add_string(finding, "Uneven blocks. ");
        say_slowest_block(finding, links, "Block", durations);
        buffer_printf(finding, " takes %s more than the median, which is %s of the task.",
                      words_time(excess_ns).text, words_share(excess_ns / task_ns).text);
        size_t slow = 0;

        for (size_t i = 0; i < durations->block_count; i++)
            slow += (double)durations->blocks[i].longest.nanos > blocks->median + excess_ns / 2;
        if (slow > 1)
            buffer_printf(finding, " In all, %zu of %zu blocks are over half as far behind.", slow,
                          durations->block_count);
        buffer_printf(advice, "Find what %s differently, and divide the work evenly.",
                      slow > 1 ? "those blocks do" : "that block does");
    } else if (roofline->best && roofline->best->ratio > SATURATED) {
        evidence = "roofline";
        say_roof(finding, advice, roofline->best);
    } else {
        say_pipes(finding, advice, summary, durations);
    }
    if (knows_blocks && task_ns - blocks->max >= LARGE_PART * task_ns) {
        buffer_printf(
            finding,
            " The slowest block lasts only %s of the task; the rest is start-up, or blocks "
            "taking turns on the cores.",
            words_share(blocks->max / task_ns).text);
        buffer_add_string(
            advice, " If there are more blocks than cores, make their number a multiple of the "
                    "cores'; if not, give each launch more work.");
    }
    return evidence;
}
