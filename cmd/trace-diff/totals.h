/* The figures of each side as a whole, and the work that they leave out. */
#ifndef TOTALS_H
#define TOTALS_H

#include "breakdown.h"

/* Each is all zero if neither side has such work. */
struct totals {
    struct row kernels; /* without the collectives */
    struct row collectives;
};

struct totals totals_make(struct comparison *comparison);

/* The time per step, on the average GPU, that a side's busy share is a share of. */
double totals_elapsed(const struct comparison *comparison, size_t side);

/* Whether the GPU runs on well after a step's annotation has ended. */
bool totals_host_runs_ahead(const struct comparison *comparison, size_t side);

void totals_write(const struct totals *totals, struct comparison *comparison);
void totals_write_excluded(struct comparison *comparison);

#endif
