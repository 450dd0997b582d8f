/* The sentences of the verdict. */
#include <math.h>

#include "table/verdict.h"
#include "tables.h"
#include "text/quantity.h"
#include "text/words.h"

enum { CHANGES_NAMED = 2 };

/* Less than a point of a share, or a hundredth of an amount, is not worth a mention. */
static const double least_change = 0.01;

struct subject {
    const struct match *match;
    const char *a, *b;       /* the labels */
    const struct pair *lead; /* the shared kernel with the largest gap, or NULL */
};

static void say_compared(struct buffer *text, const struct subject *subject)
{
    const struct match *match = subject->match;
    const struct pair *pair = match->pairs;

    buffer_printf(text, "%s against %s%s, ", subject->b,
                  strcmp(subject->a, "baseline") == 0 ? "" : "the baseline ", subject->a);
    if (match->count > 1)
        buffer_printf(text, "in a mean launch of each of %zu kernels, %zu on both sides",
                      match->count, match->shared);
    else if (pair->of[SIDE_A]->launches > 1 || pair->of[SIDE_B]->launches > 1)
        buffer_printf(text, "in a mean launch of %.*s", TEXT_ARGS(pair->row.key));
    else if (pair->of[SIDE_A]->name.size || pair->of[SIDE_B]->name.size)
        buffer_printf(text, "in %.*s", TEXT_ARGS(pair->row.key));
    else
        buffer_add_string(text, "in one launch");
    if (pair->of[SIDE_A] && pair->of[SIDE_A]->name.size && match->count == 1 &&
        !text_equal(pair->of[SIDE_A]->name, pair->row.key))
        buffer_printf(text, " against %.*s", TEXT_ARGS(pair->of[SIDE_A]->name));
    buffer_add_char(text, '.');
}

static void say_duration(struct buffer *text, const struct subject *subject)
{
    const struct match *match = subject->match;
    const struct gap_side *first = match->pairs[0].row.of;
    double a = (double)match->dur_ns[SIDE_A], b = (double)match->dur_ns[SIDE_B];
    bool a_timed = match->is_timed[SIDE_A], b_timed = match->is_timed[SIDE_B];
    const char *which = match->count > 1 ? "every kernel's" : "a";

    if (!a_timed && !b_timed)
        buffer_printf(text, "Neither side has %s duration.", which);
    else if (!a_timed || !b_timed)
        buffer_printf(text, "Only %s has %s duration: %s.", a_timed ? subject->a : subject->b,
                      which, words_time(a_timed ? a : b).text);
    else if (match->is_simulated[SIDE_A] != match->is_simulated[SIDE_B])
        buffer_printf(text, "%s takes %s against %s, but only the %s is simulated.", subject->b,
                      words_time(b).text, words_time(a).text,
                      match->is_simulated[SIDE_A] ? "latter" : "former");
    else
        buffer_printf(text, "%s takes %s: %s against %s%s.", subject->b, words_change(a, b).text,
                      words_time(b).text, words_time(a).text,
                      match->count == 1 && a != b &&
                              spreads_overlap(&first[SIDE_A].steps, &first[SIDE_B].steps)
                          ? ", but the ranges of the launches overlap"
                          : "");
}

static void say_gaps(struct buffer *text, const struct subject *subject)
{
    const struct match *match = subject->match;

    if (match->count > 1)
        gaps_add_sentence(text, match->pairs, match->count, sizeof *match->pairs, &match->sides);
}

static void say_lead(struct buffer *text, const struct subject *subject)
{
    if (subject->match->count > 1 && subject->lead)
        buffer_printf(
            text, "The lines below are of %.*s, whose gap is the largest of the shared kernels.",
            TEXT_ARGS(subject->lead->row.key));
}

static void say_setup(struct buffer *text, const struct subject *subject)
{
    static const char *const phrases[][2] = {
        [SETTING_CHIP] = {"ran on ", ""},
        [SETTING_TYPE] = {"is of type ", ""},
        [SETTING_BLOCKS] = {"has a block count of ", ""},
        [SETTING_CLOCK] = {"ran at ", " MHz"},
    };

    for (enum setting i = SETTING_CHIP; i < COUNT_OF(phrases) && subject->lead; i++)
        if (pair_differs(subject->lead, i))
            buffer_printf(text, "%s %s%.*s%s, not %.*s", text->size ? ";" : subject->b,
                          phrases[i][0], TEXT_BRIEF(subject->lead->of[SIDE_B]->settings[i]),
                          phrases[i][1], TEXT_BRIEF(subject->lead->of[SIDE_A]->settings[i]));
    if (text->size)
        buffer_add_char(text, '.');
}

/* Whether the sides can be compared in the topic. If either has it and they cannot, it says why. */
static bool compares(struct buffer *text, const struct subject *subject, enum topic_id topic)
{
    const struct pair *lead = subject->lead;

    if (!lead || !lead->change_counts[topic])
        return false;
    if (!lead->of[SIDE_A]->first[topic] || !lead->of[SIDE_B]->first[topic])
        buffer_printf(text, "Only %s has figures.",
                      lead->of[SIDE_A]->first[topic] ? subject->a : subject->b);
    else if (topic == TOPIC_PIPES && pair_differs(lead, SETTING_RAN_ON))
        buffer_add_string(text, "They do not compare, since only one side is simulated.");
    else if (lead->changes[topic][0].weight < 0)
        buffer_printf(text, "The sides have no %s in common.",
                      topic == TOPIC_PIPES ? "busy time" : "figure");
    return text->size == 0;
}

static bool is_notable(const struct change *change, size_t quantity)
{
    double gap = fabs(change->gap[quantity]);

    return gap > 0 && gap >= least_change * change->of[SIDE_A][quantity];
}

/* The first row must have a busy time on that side. */
static const struct change *busiest_pipe(const struct pair *pair, size_t side)
{
    const struct change *pipes = pair->changes[TOPIC_PIPES], *busiest = pipes;

    for (const struct change *pipe = pipes; pipe < pipes + pair->change_counts[TOPIC_PIPES]; pipe++)
        if (pipe->of[side][PIPE_BUSY] > busiest->of[side][PIPE_BUSY])
            busiest = pipe;
    return busiest;
}

#define PIPE_FORMAT "%.*s of the %.*s cores"
#define PIPE_ARGS(pipe) TEXT_BRIEF((pipe)->keys[1]), TEXT_BRIEF((pipe)->keys[0])

/* Busy times are means over the blocks, which hide a change in a single one. */
static void say_slowest_block(struct buffer *text, const struct subject *subject)
{
    const struct change *blocks = subject->lead->changes[TOPIC_BLOCKS];

    for (size_t i = 0; i < subject->lead->change_counts[TOPIC_BLOCKS]; i++) {
        const double *a = blocks[i].of[SIDE_A], *b = blocks[i].of[SIDE_B], *gap = blocks[i].gap;

        if (fabs(gap[BLOCK_MAX]) > fmax(2 * fabs(gap[BLOCK_MEDIAN]), a[BLOCK_MAX] / 10)) {
            buffer_printf(text,
                          "The gap lies in the slowest block, which goes from %s to %s while the "
                          "median goes from %s to %s; the summary of %s names it. On average: ",
                          words_time(a[BLOCK_MAX]).text, words_time(b[BLOCK_MAX]).text,
                          words_time(a[BLOCK_MEDIAN]).text, words_time(b[BLOCK_MEDIAN]).text,
                          gap[BLOCK_MAX] > 0 ? subject->b : subject->a);
            return;
        }
    }
}

/* Shares would mislead: when one pipe's time changes the whole, every other pipe's share moves. */
static void say_pipes(struct buffer *text, const struct subject *subject)
{
    if (!compares(text, subject, TOPIC_PIPES))
        return;

    const struct change *pipe = subject->lead->changes[TOPIC_PIPES];
    const struct change *a = busiest_pipe(subject->lead, SIDE_A);
    const struct change *b = busiest_pipe(subject->lead, SIDE_B);

    say_slowest_block(text, subject);
    if (pipe->weight == 0 || pipe->weight < least_change * a->of[SIDE_A][PIPE_BUSY])
        buffer_add_string(text, "No busy time changes by 1% of the longest.");
    else
        buffer_printf(text, PIPE_FORMAT " changes most, from %s to %s of busy time in a block.",
                      PIPE_ARGS(pipe), words_time(pipe->of[SIDE_A][PIPE_BUSY]).text,
                      words_time(pipe->of[SIDE_B][PIPE_BUSY]).text);
    buffer_printf(text, " The busiest is %s " PIPE_FORMAT ", with %s", a == b ? "still" : "now",
                  PIPE_ARGS(b), words_time(b->of[SIDE_B][PIPE_BUSY]).text);
    if (a != b)
        buffer_printf(text, "; it was " PIPE_FORMAT ", with %s", PIPE_ARGS(a),
                      words_time(a->of[SIDE_A][PIPE_BUSY]).text);
    buffer_add_char(text, '.');
}

static void add_amount(struct buffer *out, size_t quantity, double amount)
{
    if (quantity == PATH_BYTES) {
        quantity_write_size(out, amount);
    } else if (quantity == PATH_REQUESTS) {
        buffer_add_string(out, words_count(amount).text);
    } else {
        quantity_write_real(out, amount);
        buffer_add_string(out, " GiB/s");
    }
}

static void add_path_change(struct buffer *out, const struct change *path, size_t quantity)
{
    buffer_printf(out, " on %.*s to %.*s, from ", TEXT_BRIEF(path->keys[0]),
                  TEXT_BRIEF(path->keys[1]));
    add_amount(out, quantity, path->of[SIDE_A][quantity]);
    buffer_add_string(out, " to ");
    add_amount(out, quantity, path->of[SIDE_B][quantity]);
    if (quantity == PATH_REQUESTS)
        buffer_add_string(out, " requests");
}

static void say_bandwidth(struct buffer *out, const struct change *paths, size_t count)
{
    const struct change *most = NULL;
    bool is_known = false;

    for (const struct change *path = paths; path < paths + count; path++) {
        is_known |= !isnan(path->gap[PATH_BANDWIDTH]);
        if (is_notable(path, PATH_BANDWIDTH) &&
            (!most || fabs(path->gap[PATH_BANDWIDTH]) > fabs(most->gap[PATH_BANDWIDTH])))
            most = path;
    }
    if (most) {
        buffer_add_string(out, " A block's bandwidth changes most");
        add_path_change(out, most, PATH_BANDWIDTH);
        buffer_add_char(out, '.');
    } else if (is_known) {
        buffer_add_string(out, " No bandwidth changes by 1%.");
    }
}

static void say_memory(struct buffer *out, const struct subject *subject)
{
    if (!compares(out, subject, TOPIC_PATHS))
        return;

    const struct change *paths = subject->lead->changes[TOPIC_PATHS];
    size_t count = subject->lead->change_counts[TOPIC_PATHS], named = 0;

    for (const struct change *path = paths; path < paths + count && named < CHANGES_NAMED; path++) {
        size_t quantity = isnan(path->gap[PATH_BYTES]) ? (size_t)PATH_REQUESTS : PATH_BYTES;

        if (path->weight > 0 && is_notable(path, quantity)) {
            buffer_add_string(out, named++ ? ", and next" : "Traffic changes most");
            add_path_change(out, path, quantity);
        }
    }
    buffer_add_string(out, named ? "." : "No shared path's traffic changes by 1%.");
    say_bandwidth(out, paths, count);
}

static void say_cache(struct buffer *text, const struct subject *subject)
{
    if (!compares(text, subject, TOPIC_CACHE))
        return;

    const struct change *cache = subject->lead->changes[TOPIC_CACHE];
    const double *a = cache->of[SIDE_A], *b = cache->of[SIDE_B];

    if (fabs(cache->gap[CACHE_RATE]) < least_change)
        buffer_add_string(text, "No hit rate moves by a point.");
    else
        buffer_printf(text, "The hit rate of %.*s moves most, from %s to %s.",
                      TEXT_BRIEF(cache->keys[0]), words_share(a[CACHE_RATE]).text,
                      words_share(b[CACHE_RATE]).text);
}

void sentences_write(const struct match *match, const struct gate *gate, struct writer *writer)
{
    struct subject subject = {match, match->sides.of[SIDE_A].label, match->sides.of[SIDE_B].label};
    double a = (double)match->dur_ns[SIDE_A], b = (double)match->dur_ns[SIDE_B];
    bool has_ratio = match->is_timed[SIDE_A] && match->is_timed[SIDE_B];
    struct verdict verdict = {0};

    for (size_t i = 0; i < match->count && !subject.lead; i++)
        if (pair_is_shared(&match->pairs[i]))
            subject.lead = &match->pairs[i];
    say_compared(verdict_say(&verdict, "compared", "Compared"), &subject);
    gate_add_sentence(verdict_say(&verdict, "gate", "Gate"), gate);
    say_duration(verdict_say(&verdict, "duration", "Duration"), &subject);
    say_gaps(verdict_say(&verdict, "gaps", "Largest gaps"), &subject);
    say_lead(verdict_say(&verdict, "lead", "In detail"), &subject);
    say_setup(verdict_say(&verdict, "setup", "Setup"), &subject);
    say_pipes(verdict_say(&verdict, "pipes", "Pipes"), &subject);
    say_memory(verdict_say(&verdict, "memory", "Memory"), &subject);
    say_cache(verdict_say(&verdict, "cache", "Cache"), &subject);
    verdict_set(&verdict, (struct column){"ratio", "Ratio", .detail = true},
                has_ratio ? cell_of_real(b / a) : (struct cell){0});
    verdict_write(&verdict, writer);
}
