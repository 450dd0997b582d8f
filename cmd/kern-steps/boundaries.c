#include "boundaries.h"

#include "base/number.h"

#define NEVER INT64_MIN

/* The time between two kernels. */
struct gap {
    int64_t quiet_ns;   /* since when the host has left the GPU alone */
    int64_t range_ns;   /* the first range since then that recurs with the loop, or NEVER */
    int64_t longest_ns; /* of the pauses so far */
    int64_t end_ns;     /* where a turn would end here */
    int64_t start_ns;   /* where a turn would begin, if none ends */
};

struct placing {
    const struct period *periods, *period;
    const struct loop *loop;
    int64_t pause_ns; /* the typical gap between turns */
    struct gap gap;
    struct {
        int64_t ts_ns, end_ns;
        struct buffer name;
    } range, turn; /* a range around the next turn; the turn that is open */
};

/* Longer pauses than the typical gap count as equal: a turn ends at the first, begins at the last.
 */
static void end_pause(struct placing *placing, int64_t ts_ns)
{
    struct gap *gap = &placing->gap;
    int64_t from_ns = number_min(gap->quiet_ns, ts_ns);
    int64_t length = number_min(ts_ns - from_ns, placing->pause_ns);
    bool has_range = gap->range_ns >= from_ns;

    if (length > gap->longest_ns)
        gap->end_ns = has_range && gap->range_ns - from_ns <= length ? gap->range_ns : from_ns;
    if (length >= gap->longest_ns) {
        gap->start_ns = has_range ? gap->range_ns : ts_ns - length;
        gap->longest_ns = length;
    }
    gap->range_ns = NEVER;
}

static void add_range(struct placing *placing, const struct event *range, struct text name)
{
    struct gap *gap = &placing->gap;

    if (range->symbol == placing->loop->anchor &&
        (range->hint == HINT_ITERATION || period_encloses(placing->period))) {
        /* A range that loads the data often stands in front of the one that names the turn. */
        placing->range.ts_ns = gap->range_ns >= gap->quiet_ns ? gap->range_ns : range->ts_ns;
        placing->range.end_ns = range->end_ns;
        placing->range.name.size = 0;
        buffer_add(&placing->range.name, name);
    } else if (gap->range_ns < gap->quiet_ns &&
               range->ts_ns >= number_max(gap->quiet_ns, placing->turn.end_ns) &&
               period_is_near(placing->period, placing->periods[range->symbol].length)) {
        gap->range_ns = range->ts_ns;
    }
}

static void cross_gap(struct placing *placing, uint8_t flags, uint32_t process,
                      struct sorter *iterations)
{
    bool has_range = placing->range.ts_ns != NEVER;
    int64_t end_ns = placing->gap.end_ns;

    if (!(flags & AT_START))
        end_ns = number_max(end_ns, placing->turn.end_ns);
    if (has_range)
        end_ns = flags & AT_START ? placing->range.ts_ns : number_min(end_ns, placing->range.ts_ns);
    if (flags & AT_END) {
        struct text name = buffer_text(&placing->turn.name);
        struct sort_key key = {placing->turn.ts_ns, process};
        struct iteration *iteration = sorter_add(iterations, key, sizeof *iteration + name.size);

        *iteration = (struct iteration){end_ns - key.major, process, (uint32_t)name.size};
        memcpy(iteration->name, name.data, name.size);
    }
    if (flags & AT_START) {
        placing->turn.ts_ns = has_range || flags & AT_END ? end_ns : placing->gap.start_ns;
        placing->turn.end_ns = has_range ? placing->range.end_ns : NEVER;
        placing->turn.name.size = 0;
        if (has_range)
            buffer_add(&placing->turn.name, buffer_text(&placing->range.name));
    }
    placing->range.ts_ns = NEVER;
}

static struct gap gap_from(int64_t ts_ns)
{
    return (struct gap){.quiet_ns = ts_ns, .range_ns = NEVER, .longest_ns = -1};
}

void boundaries_place(struct history *history, const struct period *periods,
                      const struct loop *loop, uint32_t process, struct sorter *iterations)
{
    struct placing placing = {periods,
                              &periods[loop->anchor],
                              loop,
                              .gap = gap_from(history->start_ns),
                              .range.ts_ns = NEVER,
                              .turn.end_ns = NEVER};

    placing.pause_ns = (int64_t)period_pause_ns(placing.period);
    history_rewind(history);
    for (const struct event *event; (event = history_next(history));) {
        if (event->type == EVENT_RANGE) {
            add_range(&placing, event, history_name(history, event));
            continue;
        }
        end_pause(&placing, event->ts_ns);
        placing.gap.quiet_ns = number_max(placing.gap.quiet_ns, event->end_ns);
        if (event->type == EVENT_KERNEL) {
            if (event->position == 0 && event->ts_ns - history->start_ns <= placing.pause_ns)
                placing.gap.start_ns = history->start_ns;
            cross_gap(&placing, loop->flags[event->position], process, iterations);
            placing.gap = gap_from(event->end_ns);
        }
    }
    placing.gap.range_ns = NEVER;
    end_pause(&placing, placing.gap.quiet_ns + placing.pause_ns);
    cross_gap(&placing, loop->flags[history->count], process, iterations);
    buffer_free(&placing.range.name);
    buffer_free(&placing.turn.name);
}
