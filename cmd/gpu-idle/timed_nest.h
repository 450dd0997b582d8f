/*
 * A nest of ranges, with a running total of the idle time that is charged to it.
 *
 * Charging every open range would cost their depth. So only the innermost is charged at once, and
 * the rest are given the growth of the total when they close.
 */
#ifndef TIMED_NEST_H
#define TIMED_NEST_H

#include "base/intmap.h"
#include "base/number.h"
#include "ranges/nest.h"

#define NO_ROW UINT32_MAX

struct idle_row {
    int64_t idle_ns;   /* while it was innermost */
    int64_t host_ns;   /* the part of that with CAUSE_HOST */
    int64_t under_ns;  /* while it was open, at any depth */
    uint32_t timed_by; /* the id of one nest that is timing it, or 0 */
};

/* All zero to begin with. */
struct idle_totals {
    struct idle_row *rows, no_range;
    struct intmap timed; /* the further nests and rows that have a range being timed */
};

struct range_timer {
    int64_t start;
    int64_t elapsed_ns; /* the nest's total when the timing began */
    bool is_timed;      /* false inside another range of its row, which gets the time */
};

/* All zero to begin with, but for `id`, which is its own and not 0. Time must not go backwards. */
struct timed_nest {
    uint32_t id;
    struct nest nest;
    struct range_timer *timers; /* one for each range of the nest */
    size_t capacity;
    size_t seen; /* how many of them were open at some charge */
    int64_t elapsed_ns;
};

/* For the functions below. */
void timed_nest_start_timing(struct timed_nest *timed, struct idle_totals *totals);
void timed_nest_stop_timing(struct timed_nest *timed, struct idle_totals *totals);

/* Closes the ranges that have ended, and returns the innermost of the rest, or NULL. */
static inline const struct open_range *timed_nest_innermost(struct timed_nest *timed,
                                                            struct idle_totals *totals, int64_t now)
{
    const struct open_range *innermost = nest_innermost(&timed->nest, now);

    if (timed->seen > timed->nest.depth)
        timed_nest_stop_timing(timed, totals);
    return innermost;
}

static inline void timed_nest_open(struct timed_nest *timed, struct idle_totals *totals,
                                   int64_t start, int64_t end, uint32_t row)
{
    timed_nest_innermost(timed, totals, end - 1); /* As nest_parent() does. */
    nest_push(&timed->nest, (struct open_range){end, row});
    ALLOC_GROW(timed->timers, timed->capacity, timed->nest.depth);
    timed->timers[timed->nest.depth - 1].start = start;
}

/* Charges the ranges that are open, if any. */
static inline void timed_nest_charge(struct timed_nest *timed, struct idle_totals *totals,
                                     int64_t idle_ns, int64_t host_ns)
{
    const struct open_range *innermost = nest_top(&timed->nest);
    struct idle_row *row = innermost ? &totals->rows[innermost->row] : &totals->no_range;

    if (timed->seen < timed->nest.depth)
        timed_nest_start_timing(timed, totals);
    number_add(&timed->elapsed_ns, idle_ns);
    number_add(&row->idle_ns, idle_ns);
    number_add(&row->host_ns, host_ns);
}

/* The row of the innermost open range that holds at least half of the interval, or NO_ROW. */
uint32_t timed_nest_holder(const struct timed_nest *timed, int64_t start, int64_t end);

/* Closes every range, and frees the nest. */
void timed_nest_finish(struct timed_nest *timed, struct idle_totals *totals);

#endif
