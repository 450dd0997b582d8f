#include "watch.h"

#include "base/number.h"

struct reading {
    int64_t start;
    bool is_timed;      /* not so within another range of its row, which has the time already */
    int64_t elapsed_ns; /* on the stopwatch, when the timing began */
};

static uint64_t key_of(const struct watch *watch, uint32_t row)
{
    return (uint64_t)watch->id << 32 | row;
}

const struct open_range *watch_innermost(struct watch *watch, struct idle_totals *totals,
                                         int64_t now)
{
    for (const struct open_range *range; (range = nest_pop_ended(&watch->nest, now));) {
        const struct reading *reading = &watch->readings[watch->nest.depth];

        if (reading->is_timed) {
            number_add(&totals->rows[range->row].under_ns, watch->elapsed_ns - reading->elapsed_ns);
            intmap_remove(&totals->timed, key_of(watch, range->row));
        }
    }
    watch->seen = size_min(watch->seen, watch->nest.depth);
    return nest_top(&watch->nest);
}

void watch_open(struct watch *watch, struct idle_totals *totals, int64_t start, int64_t end,
                uint32_t row)
{
    watch_innermost(watch, totals, end - 1); /* As nest_parent() does. */
    nest_push(&watch->nest, (struct open_range){end, row});
    ALLOC_GROW(watch->readings, watch->capacity, watch->nest.depth);
    watch->readings[watch->nest.depth - 1] = (struct reading){start};
}

static void start_timing(struct watch *watch, struct idle_totals *totals)
{
    for (; watch->seen < watch->nest.depth; watch->seen++) {
        struct reading *reading = &watch->readings[watch->seen];
        uint32_t row = watch->nest.ranges[watch->seen].row;
        int64_t *is_taken = intmap_add(&totals->timed, key_of(watch, row));

        reading->is_timed = !*is_taken;
        reading->elapsed_ns = watch->elapsed_ns;
        *is_taken = true;
    }
}

void watch_charge(struct watch *watch, struct idle_totals *totals, int64_t idle_ns, int64_t host_ns)
{
    const struct open_range *innermost = nest_top(&watch->nest);
    struct idle_row *row = &totals->no_range;

    if (innermost) {
        row = &totals->rows[innermost->row];
        start_timing(watch, totals);
    }
    number_add(&watch->elapsed_ns, idle_ns);
    number_add(&row->idle_ns, idle_ns);
    number_add(&row->host_ns, host_ns);
}

uint32_t watch_holder(const struct watch *watch, int64_t start, int64_t end)
{
    size_t holding = 0, too_deep = watch->nest.depth;

    /* Each range holds all that the next one does, so a binary search will do. */
    while (holding < too_deep) {
        size_t middle = holding + (too_deep - holding) / 2;
        int64_t held = number_min(end, watch->nest.ranges[middle].end) -
                       number_max(start, watch->readings[middle].start);

        if (held >= end - start - held)
            holding = middle + 1;
        else
            too_deep = middle;
    }
    return holding ? watch->nest.ranges[holding - 1].row : NO_ROW;
}

void watch_finish(struct watch *watch, struct idle_totals *totals)
{
    watch_innermost(watch, totals, INT64_MAX);
    nest_free(&watch->nest);
    free(watch->readings);
}
