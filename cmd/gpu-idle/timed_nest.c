#include "timed_nest.h"

#include "base/number.h"

struct range_timer {
    int64_t start;
    bool is_timed;      /* false inside another range of its row, which gets the time */
    int64_t elapsed_ns; /* the nest's total when the timing began */
};

static uint64_t key_of(const struct timed_nest *timed, uint32_t row)
{
    return (uint64_t)timed->id << 32 | row;
}

const struct open_range *timed_nest_innermost(struct timed_nest *timed, struct idle_totals *totals,
                                              int64_t now)
{
    for (const struct open_range *range; (range = nest_pop_ended(&timed->nest, now));) {
        const struct range_timer *timer = &timed->timers[timed->nest.depth];

        if (timer->is_timed) {
            number_add(&totals->rows[range->row].under_ns, timed->elapsed_ns - timer->elapsed_ns);
            intmap_remove(&totals->timed, key_of(timed, range->row));
        }
    }
    timed->seen = size_min(timed->seen, timed->nest.depth);
    return nest_top(&timed->nest);
}

void timed_nest_open(struct timed_nest *timed, struct idle_totals *totals, int64_t start,
                     int64_t end, uint32_t row)
{
    timed_nest_innermost(timed, totals, end - 1); /* As nest_parent() does. */
    nest_push(&timed->nest, (struct open_range){end, row});
    ALLOC_GROW(timed->timers, timed->capacity, timed->nest.depth);
    timed->timers[timed->nest.depth - 1] = (struct range_timer){start};
}

static void start_timing(struct timed_nest *timed, struct idle_totals *totals)
{
    for (; timed->seen < timed->nest.depth; timed->seen++) {
        struct range_timer *timer = &timed->timers[timed->seen];
        uint32_t row = timed->nest.ranges[timed->seen].row;
        int64_t *is_taken = intmap_add(&totals->timed, key_of(timed, row));

        timer->is_timed = !*is_taken;
        timer->elapsed_ns = timed->elapsed_ns;
        *is_taken = true;
    }
}

void timed_nest_charge(struct timed_nest *timed, struct idle_totals *totals, int64_t idle_ns,
                       int64_t host_ns)
{
    const struct open_range *innermost = nest_top(&timed->nest);
    struct idle_row *row = &totals->no_range;

    if (innermost) {
        row = &totals->rows[innermost->row];
        start_timing(timed, totals);
    }
    number_add(&timed->elapsed_ns, idle_ns);
    number_add(&row->idle_ns, idle_ns);
    number_add(&row->host_ns, host_ns);
}

uint32_t timed_nest_holder(const struct timed_nest *timed, int64_t start, int64_t end)
{
    size_t holding = 0, too_deep = timed->nest.depth;

    /* Each range holds all that the next one does, so a binary search will do. */
    while (holding < too_deep) {
        size_t middle = holding + (too_deep - holding) / 2;
        int64_t held = number_min(end, timed->nest.ranges[middle].end) -
                       number_max(start, timed->timers[middle].start);

        if (held >= end - start - held)
            holding = middle + 1;
        else
            too_deep = middle;
    }
    return holding ? timed->nest.ranges[holding - 1].row : NO_ROW;
}

void timed_nest_finish(struct timed_nest *timed, struct idle_totals *totals)
{
    timed_nest_innermost(timed, totals, INT64_MAX);
    nest_free(&timed->nest);
    free(timed->timers);
}
