/* How many GPUs ran a side's kernels, and how many workers: processes, counted on each GPU. */
#ifndef WORKERS_H
#define WORKERS_H

#include "base/intern.h"
#include "stream/record.h"

enum worker_level { GPUS, WORKERS, WORKER_LEVELS };

/* All zero is empty. */
struct workers {
    struct intern ids; /* a device, or a process in the scope of its device */
    int64_t *kernel_ns;
    size_t capacity;
};

struct worker_count {
    int64_t all;
    int64_t loaded; /* those with over 1% of the busiest one's kernel time */
};

uint32_t workers_find(struct workers *workers, const struct record *work);
void workers_add(struct workers *workers, uint32_t worker, int64_t kernel_ns);
struct worker_count workers_count(const struct workers *workers, enum worker_level level);

#endif
