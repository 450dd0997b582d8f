/* How the durations of one group are spread: extremes, exact percentiles and deviation. */
#ifndef PERCENTILES_H
#define PERCENTILES_H

#include "io/sorter.h"

/* In ascending order. The median is halfway between the two middles. */
enum rank { RANK_LOW_MIDDLE, RANK_HIGH_MIDDLE, RANK_P90, RANK_P99, RANK_COUNT };

struct spread {
    int64_t min_ns, max_ns, ranked_ns[RANK_COUNT];
    double squares; /* the sum of the squared distances from the mean */
};

/* Takes one group after another. All zero but for `memory` to begin with. */
struct spread_meter {
    size_t memory;
    struct spread spread;
    int64_t count, whole_mean_ns;
    double mean_fraction;
    struct buffer held;    /* the durations, if they fit in memory */
    struct sorter *sorter; /* or else this has them */
};

/* Exactly `count` durations must follow, which is at least one. None is negative. */
void spread_start(struct spread_meter *meter, int64_t count, int64_t total_ns);
void spread_add(struct spread_meter *meter, const int64_t *durations, size_t count);
struct spread spread_finish(struct spread_meter *meter);

void spread_meter_free(struct spread_meter *meter);

#endif
