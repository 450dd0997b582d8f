#include "loop.h"

#include "base/alloc.h"
#include "base/number.h"

/* An optimizer may make a turn this many times as long. More than that is other work. */
enum { LONGEST_TURN = 4 };

struct division {
    struct loop loop;
    const uint16_t *kernels;
    int64_t count;
    int64_t length, slack; /* of the sample; how many kernels may go astray */
    int64_t *wanted;       /* by symbol: its count in the sample */
    bool *trails;    /* by symbol: it came after the sample's length in a turn after the first */
    int64_t longest; /* of the turns after the first */
    int64_t end;     /* of the latest turn */
    bool is_named;   /* the anchor is a range that calls itself an iteration */
};

static void flag_anchors(struct history *history, struct loop *loop)
{
    uint16_t ids[3];

    history_rewind(history);
    for (const struct event *event; (event = history_next(history));)
        for (size_t i = history_symbols(history, event, ids); i-- > 0;)
            if (ids[i] == loop->anchor)
                loop->flags[event->position] = AT_ANCHOR;
}

static void take_sample(struct division *division, const struct history *history, int64_t start)
{
    struct loop *loop = &division->loop;

    for (int64_t i = start; i < start + division->length; i++) {
        int64_t calls = ++division->wanted[history->kernels[i]];

        loop->kinds += calls == 1;
        if (history->symbols[history->kernels[i]].hint == HINT_LAYER)
            loop->attentions = (uint32_t)number_max(loop->attentions, calls);
    }
}

/* How many kernels of the sample a stretch lacks. */
static int64_t missing(const struct division *division, int64_t start, int64_t end)
{
    int64_t found = 0;

    end = number_min(end, division->count);
    for (int64_t i = start; i < end; i++)
        found += division->wanted[division->kernels[i]]-- > 0;
    for (int64_t i = start; i < end; i++)
        division->wanted[division->kernels[i]]++;
    return division->length - found;
}

static bool is_whole(const struct division *division, int64_t start)
{
    return missing(division, start, start + division->length) <= division->slack;
}

static void add_turn(struct division *division, int64_t start, int64_t end)
{
    struct loop *loop = &division->loop;

    if (loop->turns++ > 0) {
        for (int64_t i = start + division->length; i < end; i++)
            division->trails[division->kernels[i]] = true;
        division->longest = number_max(division->longest, end - start);
        loop->is_interrupted |=
            start > division->end || end - start > division->length + division->slack;
    }
    loop->flags[start] |= AT_START;
    loop->flags[end] |= AT_END;
    loop->kernels += (uint32_t)(end - start);
    division->end = end;
}

/* An anchor that comes from the end of the turn before, such as a wait, is absent from the first.
 */
static void add_turn_before(struct division *division, const struct period *period)
{
    uint16_t opening = division->kernels[period->sample];
    int64_t start = period->first - division->length, allowed = 0;

    /* A kernel that only opens turns shows where a warm-up of another length begins. */
    if (division->wanted[opening] == 1) {
        int64_t earliest = number_max(period->first - LONGEST_TURN * division->length, 0);

        for (int64_t i = earliest; i < period->first; i++)
            if (division->kernels[i] == opening)
                start = i;
    }
    if (start < 0 || division->is_named)
        return;
    if (division->kernels[start] == opening)
        allowed = division->wanted[opening] == 1 ? division->length / 3 : division->slack;
    if (missing(division, start, period->first) <= allowed)
        add_turn(division, start, period->first);
}

/* No anchor follows, so only its kernels can show that the recording did not cut it short. */
static void add_last_turn(struct division *division, int64_t start)
{
    int64_t rest = division->count - start;
    int64_t length = number_min(rest, division->length);
    int64_t allowed = rest == division->length  ? division->length / 3
                      : rest > division->length ? division->slack
                                                : division->length / 100;

    while (length < number_min(rest, division->longest) &&
           division->trails[division->kernels[start + length]])
        length++;

    int64_t lacking = missing(division, start, start + length);

    if (lacking <= allowed) {
        add_turn(division, start, start + length);
        division->loop.is_interrupted |= lacking > 0 && rest >= division->length;
    }
}

/* Where the stretch from `start` ends. That is the next anchor, unless one is stray or lost. */
static int64_t stretch_end(const struct division *division, int64_t start, int64_t anchor)
{
    int64_t due = start + division->length;

    if (division->is_named || anchor == due || due > division->count)
        return anchor;
    if (anchor < due)
        return division->loop.flags[due] & AT_ANCHOR && is_whole(division, start) ? due : anchor;
    return anchor - due >= division->length - division->slack && is_whole(division, start) &&
                   is_whole(division, due)
               ? due
               : anchor;
}

static void add_turns(struct division *division, int64_t start)
{
    const uint8_t *flags = division->loop.flags;

    for (int64_t anchor = start, end; start < division->count; start = end) {
        while (anchor < division->count && (anchor <= start || !(flags[anchor] & AT_ANCHOR)))
            anchor++;
        end = stretch_end(division, start, anchor);

        int64_t kept =
            end - start > LONGEST_TURN * division->length ? start + division->length : end;

        if (end == division->count && !(flags[end] & AT_ANCHOR))
            add_last_turn(division, start);
        else if (division->is_named)
            add_turn(division, start, end);
        else if (missing(division, start, kept) <= division->length / 3)
            add_turn(division, start, kept);
    }
}

struct loop loop_divide(struct history *history, uint16_t anchor, const struct period *period)
{
    struct division division = {
        .loop = {anchor, alloc_zeroed((size_t)history->count + 1, 1)},
        .kernels = history->kernels,
        .count = history->count,
        .length = period->length,
        .slack = number_max(period->length / 10, period->length > 2),
        .wanted = alloc_zeroed(history->symbol_count, sizeof *division.wanted),
        .trails = alloc_zeroed(history->symbol_count, sizeof *division.trails),
        .is_named = history->symbols[anchor].hint == HINT_ITERATION};

    flag_anchors(history, &division.loop);
    take_sample(&division, history, period->sample);
    add_turn_before(&division, period);
    add_turns(&division, period->first);

    /* What is left may be the start of a turn that was cut short. */
    int64_t rest = division.count - division.end;

    division.loop.is_interrupted |=
        missing(&division, division.end, division.count) > division.length - rest;
    free(division.wanted);
    free(division.trails);
    return division.loop;
}
