/* The figures of each side as a whole, and the work that they leave out. */
#ifndef TOTALS_H
#define TOTALS_H

#include "breakdown.h"

/* Each is all zero if neither side has such work. */
struct totals {
    struct gap_row kernels; /* without the collectives */
    struct gap_row collectives;
};

struct totals totals_make(struct comparison *comparison);

/* Whether the GPU runs on well after a step's annotation has ended. */
bool totals_host_runs_ahead(const struct comparison *comparison, size_t side);

/* A time, as a quotient that has not been rounded. */
struct mean {
    int64_t ns, over;
};

static inline double mean_ns(struct mean mean)
{
    return mean.over ? (double)mean.ns / (double)mean.over : 0;
}

/*
 * How long a step really takes: its annotation, unless on either side that covers only the
 * launching. Without steps, it is the span of all the work.
 */
struct mean totals_wall(const struct comparison *comparison, size_t side);

void totals_write(const struct totals *totals, struct comparison *comparison);
void totals_write_excluded(struct comparison *comparison);

#endif
