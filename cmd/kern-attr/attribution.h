/* Gives each piece of GPU work to the range that launched it, and keeps the sums. */
#ifndef KERN_ATTR_ATTRIBUTION_H
#define KERN_ATTR_ATTRIBUTION_H

#include "inclusive.h"
#include "ranges/rows.h"
#include "ranges/threads.h"

#define NO_ROW UINT32_MAX

struct gpu_work {
    int64_t kernels, copies;
    struct gpu_time time;
};

/* A nest for each thread, or for each process. */
struct nests {
    struct nest *items;
    size_t capacity;
};

struct attribution {
    bool any_thread;
    struct range_rows rows;
    struct gpu_work *innermost; /* by row */
    size_t row_capacity;
    struct gpu_work no_range, no_launch;
    int64_t operations, total_ns;
    int64_t missed_by_thread; /* work that --any-thread would have attributed */
    struct inclusive inclusive;
    struct threads ids;
    struct nests threads, processes;
};

/* It must not move until it is finished. */
void attribution_init(struct attribution *attribution, struct row_options rows, bool any_thread);

/* For the reader's latest record. */
void attribution_add_range(struct attribution *attribution, const struct reader *reader);

/* Returns the row that the work went to, or NO_ROW. */
uint32_t attribution_add_work(struct attribution *attribution, const struct record *work);

/* Writes the table, and frees everything. */
void attribution_finish(struct attribution *attribution, struct writer *writer);

#endif
