#include "verdict.h"

#include <math.h>

#include "balance.h"
#include "highlights.h"
#include "operation.h"
#include "roofline.h"
#include "text/quantity.h"

enum { STORED, ROOF, CORES, BALANCE = CORES + CORE_KINDS, CACHE, CLOCK, STALL, LINE, SENTENCES };

static const struct column columns[SENTENCES] = {
    [STORED] = {"stored", "Profiler"},
    [ROOF] = {"roofline", "Roofline"},
    [CORES + CORE_CUBE] = {"cube", "Cube"},
    [CORES + CORE_VECTOR] = {"vector", "Vector"},
    [CORES + CORE_WHOLE] = {"cores", "Cores"},
    [BALANCE] = {"balance", "Balance"},
    [CACHE] = {"cache", "Cache"},
    [CLOCK] = {"clock", "Clock"},
    [STALL] = {"stall", "Stalls"},
    [LINE] = {"line", "Source"},
};

/* Whole percents, unless that would make a little look like none, or nearly all like all. */
static void add_percent(struct buffer *out, double share)
{
    if ((share > 0 && share < 0.01) || (share >= 0.995 && share < 1))
        quantity_write_share(out, share);
    else
        buffer_printf(out, "%.0f%%", share * 100);
}

/* It is stored as "latency bound:pipeline caused". */
static void say_stored(struct buffer *out, struct text verdict)
{
    const char *colon = memchr(verdict.data, ':', verdict.size);

    buffer_add_string(out, "The stored verdict is ");
    if (colon) {
        struct text cause = text_trim(text_between(colon + 1, text_end(verdict)));

        buffer_add(out, text_between(verdict.data, colon));
        buffer_printf(out, " (%.*s).", TEXT_ARGS(cause));
    } else {
        buffer_printf(out, "%.*s.", TEXT_ARGS(verdict));
    }
}

static void say_best_point(struct buffer *out, const struct roofline *roofline,
                           struct buffer *scratch)
{
    const struct roofline_point *best = NULL;
    size_t compute = 0, above = 0;

    for (size_t i = 0; i < roofline->count; i++) {
        const struct roofline_point *point = &roofline->points[i];

        compute += roofline_is_compute_bound(point);
        above += isnan(point->ratio) && point->y > point->roof;
        if (!isnan(point->ratio) && (!best || point->ratio > best->ratio))
            best = point;
    }
    if (best) {
        /* The side of the knee suggests a limit that a point far below its roof has not met. */
        bool misleads = best->ratio <= 0.8 && 2 * compute > roofline->count;

        buffer_add_string(out, "The best point reaches ");
        add_percent(out, best->ratio);
        buffer_printf(out, " of its roof%s %zu of %zu points %s on the compute side. It is ",
                      misleads ? ", although" : ", and", compute, roofline->count,
                      compute == 1 ? "lies" : "lie");
        buffer_add(out, json_text(best->name, scratch));
        buffer_add_string(out, ", in ");
        buffer_add(out, json_text(best->chart, scratch));
        buffer_add_char(out, '.');
    }
    if (above)
        buffer_printf(out, "%s%zu point%s above the roof, and not rated.", best ? " " : "", above,
                      above == 1 ? " is" : "s are");
}

static void say_roofline(struct buffer *sentences, struct launch *launch)
{
    struct roofline roofline = roofline_read(launch);
    struct buffer scratch = {0};

    if (roofline.verdict)
        say_stored(&sentences[STORED], json_text(roofline.verdict, &scratch));
    say_best_point(&sentences[ROOF], &roofline, &scratch);
    buffer_free(&scratch);
    free(roofline.points);
}

static bool is_unit(const struct spread *pipe)
{
    return text_is(pipe->name, "Cube") || text_is(pipe->name, "Vector") ||
           text_is(pipe->name, "CUBE") || text_is(pipe->name, "VECTOR");
}

/* The busiest unit, or the busiest pipe, of a kind of core, other than `taken`; or NULL. */
static const struct spread *busiest(const struct spreads *pipes, enum core_kind core, bool unit,
                                    const struct spread *taken)
{
    const struct spread *best = NULL;

    for (size_t i = 0; i < pipes->count; i++) {
        const struct spread *pipe = &pipes->items[i];

        if (pipe->scope == core && is_unit(pipe) == unit && pipe != taken &&
            (!best || pipe->median > best->median))
            best = pipe;
    }
    return best;
}

/* The unit that does the arithmetic, against the pipe that is busiest, and then the next. */
static void say_cores(struct buffer *out, const struct activity *activity, enum core_kind core)
{
    const struct spread *unit = busiest(&activity->pipes, core, true, NULL);
    const struct spread *pipe = busiest(&activity->pipes, core, false, NULL);
    const struct spread *next = busiest(&activity->pipes, core, false, pipe);
    const struct spread *first = unit ? unit : pipe;

    if (!first)
        return;
    if (activity->basis == OF_CYCLES) {
        buffer_printf(out,
                      "Which pipe is busiest on the %s cores cannot be told, since the cycles of "
                      "instructions overlap; that needs the simulator's trace.json.",
                      core_kind_names[core]);
        return;
    }
    buffer_printf(out, "On the %s cores %s%.*s%s is active for a median ", core_kind_names[core],
                  unit ? "the " : "", TEXT_ARGS(first->name), unit ? " unit" : "");
    add_percent(out, first->median);
    if (unit && pipe) {
        buffer_printf(out, " and %.*s for ", TEXT_ARGS(pipe->name));
        add_percent(out, pipe->median);
    }
    buffer_printf(out, " of %s", basis_phrases[activity->basis]);
    if (next) {
        buffer_printf(out, "; next is %.*s, with ", TEXT_ARGS(next->name));
        add_percent(out, next->median);
    }
    buffer_add_char(out, '.');
}

static void say_cache(struct buffer *out, const struct activity *activity)
{
    double requests = activity->l2_hits + activity->l2_misses;

    if (requests > 0) {
        add_percent(out, activity->l2_hits / requests);
        buffer_add_string(out, " of the requests to L2 are hits.");
    }
}

static void say_basics(struct buffer *sentences, struct launch *launch, const struct replay *basics)
{
    struct durations durations;
    struct clock_rate clock;
    int64_t task_ns;

    if (!operation_duration(launch, basics, &task_ns))
        task_ns = 0;
    durations_read(&durations, launch, basics);
    balance_say(&sentences[BALANCE], &durations, task_ns);
    durations_free(&durations);
    if (operation_clock(launch, basics, &clock) && clock.is_throttled)
        buffer_printf(&sentences[CLOCK], "The chip is throttled to %g of its rated %g MHz.",
                      clock.current_mhz, clock.rated_mhz);
}

static void write_card(struct section *section, const struct buffer *sentences)
{
    static const struct table_spec spec = {"verdict", "Verdict", columns, SENTENCES,
                                           .layout = "card"};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < SENTENCES; i++)
        table_text_if_any(&table, i, buffer_text(&sentences[i]));
    table_row(&table);
    table_finish(&table);
    section_view(section, "cards", spec.title, spec.id);
}

void verdict_write(struct section *section, const struct replay *basics,
                   const struct activity *activity)
{
    struct buffer sentences[SENTENCES] = {{0}};
    size_t said = 0;

    say_roofline(sentences, section->launch);
    for (enum core_kind core = 0; core < CORE_KINDS; core++)
        say_cores(&sentences[CORES + core], activity, core);
    say_basics(sentences, section->launch, basics);
    say_cache(&sentences[CACHE], activity);
    highlight_stall(section->launch, &sentences[STALL]);
    highlight_line(section->launch, &sentences[LINE]);
    for (size_t i = 0; i < SENTENCES; i++)
        said += sentences[i].size;
    if (said)
        write_card(section, sentences);
    for (size_t i = 0; i < SENTENCES; i++)
        buffer_free(&sentences[i]);
}
