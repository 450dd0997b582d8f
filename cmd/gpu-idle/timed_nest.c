#include "timed_nest.h"

static uint64_t key_of(const struct timed_nest *timed, uint32_t row)
{
    return (uint64_t)timed->id << 32 | row;
}

/* False if the nest is timing the row already. One nest at a time is the rule, and needs no map. */
static bool claim_row(const struct timed_nest *timed, struct idle_totals *totals, uint32_t row)
{
    uint32_t *timed_by = &totals->rows[row].timed_by;

    if (*timed_by == timed->id ||
        (totals->timed.count && intmap_find(&totals->timed, key_of(timed, row))))
        return false;
    if (*timed_by)
        intmap_add(&totals->timed, key_of(timed, row));
    else
        *timed_by = timed->id;
    return true;
}

void timed_nest_start_timing(struct timed_nest *timed, struct idle_totals *totals)
{
    for (; timed->seen < timed->nest.depth; timed->seen++) {
        struct range_timer *timer = &timed->timers[timed->seen];

        timer->is_timed = claim_row(timed, totals, timed->nest.ranges[timed->seen].row);
        timer->elapsed_ns = timed->elapsed_ns;
    }
}

void timed_nest_stop_timing(struct timed_nest *timed, struct idle_totals *totals)
{
    while (timed->seen > timed->nest.depth) {
        const struct range_timer *timer = &timed->timers[--timed->seen];
        uint32_t row = timed->nest.ranges[timed->seen].row;

        if (!timer->is_timed)
            continue;
        number_add(&totals->rows[row].under_ns, timed->elapsed_ns - timer->elapsed_ns);
        if (totals->rows[row].timed_by == timed->id)
            totals->rows[row].timed_by = 0;
        else
            intmap_remove(&totals->timed, key_of(timed, row));
    }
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
