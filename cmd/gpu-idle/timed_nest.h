/*
 * A nest of ranges, with a running total of the idle time that is charged to it.
 *
 * Charging every open range would cost their depth. So only the innermost is charged at once, and
 * the rest are given the growth of the total when they close.
 */
#ifndef TIMED_NEST_H
#define TIMED_NEST_H

#include "base/intmap.h"
#include "ranges/nest.h"

#define NO_ROW UINT32_MAX

struct idle_row {
    int64_t idle_ns;  /* while it was innermost */
    int64_t host_ns;  /* the part of that with CAUSE_HOST */
    int64_t under_ns; /* while it was open, at any depth */
};

/* All zero to begin with. */
struct idle_totals {
    struct idle_row *rows, no_range;
    struct intmap timed; /* the nests and rows that have a range which is being timed */
};

/* All zero to begin with, but for `id`, which no other nest shares. Time must not go backwards. */
struct timed_nest {
    uint32_t id;
    struct nest nest;
    struct range_timer *timers; /* one for each range of the nest */
    size_t capacity;
    size_t seen; /* how many of them were open at some charge */
    int64_t elapsed_ns;
};

void timed_nest_open(struct timed_nest *timed, struct idle_totals *totals, int64_t start,
                     int64_t end, uint32_t row);

/* Closes the ranges that have ended, and returns the innermost of the rest, or NULL. */
const struct open_range *timed_nest_innermost(struct timed_nest *timed, struct idle_totals *totals,
                                              int64_t now);

/* Charges the ranges that are open, if any. */
void timed_nest_charge(struct timed_nest *timed, struct idle_totals *totals, int64_t idle_ns,
                       int64_t host_ns);

/* The row of the innermost open range that holds at least half of the interval, or NO_ROW. */
uint32_t timed_nest_holder(const struct timed_nest *timed, int64_t start, int64_t end);

/* Closes every range, and frees the nest. */
void timed_nest_finish(struct timed_nest *timed, struct idle_totals *totals);

#endif
