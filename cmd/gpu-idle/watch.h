/*
 * A nest of ranges, with a stopwatch that runs while idle time is charged to it.
 *
 * Charging every open range would cost their depth. So only the innermost is charged at once, and
 * the rest are given the stopwatch's growth when they close.
 */
#ifndef WATCH_H
#define WATCH_H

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
    struct intmap timed; /* the watches and rows that have a range which is being timed */
};

/* All zero to begin with, but for `id`, which no other watch shares. Time must not go backwards. */
struct watch {
    uint32_t id;
    struct nest nest;
    struct reading *readings; /* one for each range of the nest */
    size_t capacity;
    size_t seen; /* how many of them were open at some charge */
    int64_t elapsed_ns;
};

void watch_open(struct watch *watch, struct idle_totals *totals, int64_t start, int64_t end,
                uint32_t row);

/* Closes the ranges that have ended, and returns the innermost of the rest, or NULL. */
const struct open_range *watch_innermost(struct watch *watch, struct idle_totals *totals,
                                         int64_t now);

/* Charges the ranges that are open, if any. */
void watch_charge(struct watch *watch, struct idle_totals *totals, int64_t idle_ns,
                  int64_t host_ns);

/* The row of the innermost open range that holds at least half of a stretch around now, or NO_ROW.
 */
uint32_t watch_holder(const struct watch *watch, int64_t start, int64_t end);

/* Closes every range, and frees the watch. */
void watch_finish(struct watch *watch, struct idle_totals *totals);

#endif
