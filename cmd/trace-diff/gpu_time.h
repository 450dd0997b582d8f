/* How much of the time a side's GPUs ran work that counts. */
#ifndef GPU_TIME_H
#define GPU_TIME_H

#include "base/intern.h"
#include "diff/gap.h"
#include "step_times.h"

struct gpu_time {
    /* After gpu_time_finish(): sums over the GPUs that ran a kernel that counts. */
    int64_t gpus, busy_ns, span_ns;

    struct intern devices;
    struct sorter *intervals; /* The stream is in order of launch, which is not that of running. */
};

void gpu_time_init(struct gpu_time *busy, size_t memory);
void gpu_time_add(struct gpu_time *busy, const struct record *work, enum scope scope,
                  enum role role);

/*
 * A GPU's span is taken to be at least `wall_ns`. Each GPU's time is also added to `steps`. This
 * frees what gpu_time_init() took.
 */
void gpu_time_finish(struct gpu_time *busy, const struct side *side, int64_t wall_ns,
                     struct steps *steps);

static inline double busy_share(const struct gpu_time *busy)
{
    return busy->span_ns ? (double)busy->busy_ns / (double)busy->span_ns : 0;
}

#endif
