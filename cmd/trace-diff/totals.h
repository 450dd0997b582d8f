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

static inline bool totals_either_host_runs_ahead(const struct comparison *comparison)
{
    return totals_host_runs_ahead(comparison, SIDE_A) || totals_host_runs_ahead(comparison, SIDE_B);
}

/*
 * How long the mean step takes. That is the length of its annotation, unless a host runs ahead.
 * Then it is the span of the GPU's work, if that is longer.
 */
double totals_wall(const struct comparison *comparison, size_t side);

void totals_write(const struct totals *totals, struct comparison *comparison);
void totals_write_excluded(struct comparison *comparison);

#endif
