/*
 * Inclusive GPU time: for each row, the work that a thread launched while it had a range of that
 * row open. Work counts once for a row, however many of its ranges were open.
 *
 * Visiting every open range at each launch would cost their depth. So each thread keeps a running
 * total of what it has launched, and a row is given the total's growth between the opening of its
 * first range and the closing of its last.
 *
 * A second total holds what autograd threads have launched for the thread. Only the ranges that may
 * enclose a call of backward() share in it.
 */
#ifndef KERN_ATTR_INCLUSIVE_H
#define KERN_ATTR_INCLUSIVE_H

#include "base/intmap.h"
#include "ranges/nest.h"

struct gpu_time {
    int64_t kernel_ns, copy_ns;
};

static inline void gpu_time_add(struct gpu_time *total, struct gpu_time time, int sign)
{
    total->kernel_ns += sign * time.kernel_ns;
    total->copy_ns += sign * time.copy_ns;
}

/* All zero to begin with. Calls must come in stream order. */
struct inclusive {
    struct gpu_time *rows; /* complete after inclusive_close_all() */
    size_t row_capacity;
    struct account *accounts; /* two for each thread */
    size_t account_capacity;
    struct intmap open_counts; /* by account and row */
    int64_t *latest_lent;      /* by row: the latest `lent_count` that it was corrected for */
    size_t latest_capacity;
    int64_t lent_count;
};

void inclusive_open(struct inclusive *inclusive, int64_t now, struct open_range range,
                    bool may_enclose_backward);

/* Takes back the thread's ranges that have opened since its latest launch. */
void inclusive_retract(struct inclusive *inclusive, uint32_t thread);

/* The sum of all work must fit in 64 bits. */
void inclusive_launch(struct inclusive *inclusive, int64_t now, uint32_t thread,
                      struct gpu_time work);

/* Gives the caller's rows the work that `thread` has just launched, unless they have it already. */
void inclusive_lend(struct inclusive *inclusive, int64_t now, uint32_t thread, uint32_t caller,
                    struct gpu_time work);

/* For a row that has no ranges. */
void inclusive_add(struct inclusive *inclusive, uint32_t row, struct gpu_time work);

void inclusive_close_all(struct inclusive *inclusive);
void inclusive_free(struct inclusive *inclusive);

#endif
