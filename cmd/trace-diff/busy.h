/* How much of the time a side's GPUs ran work that counts. */
#ifndef BUSY_H
#define BUSY_H

#include "base/intern.h"
#include "diff/gap.h"
#include "steps.h"

struct busy {
    /* After busy_finish(): sums over the GPUs that ran a kernel that counts. */
    int64_t gpus, busy_ns, span_ns;

    struct intern devices;
    struct sorter *intervals; /* The stream is in order of launch, which is not that of running. */
};

void busy_init(struct busy *busy, size_t memory);
void busy_add(struct busy *busy, const struct record *work, enum scope scope, enum role role);

/*
 * A GPU's span is taken to be at least `wall_ns`. Each GPU's time is also added to `steps`. This
 * frees what busy_init() took.
 */
void busy_finish(struct busy *busy, const struct side *side, int64_t wall_ns, struct steps *steps);

static inline double busy_share(const struct busy *busy)
{
    return busy->span_ns ? (double)busy->busy_ns / (double)busy->span_ns : 0;
}

#endif
