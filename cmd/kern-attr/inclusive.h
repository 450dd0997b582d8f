/*
 * Inclusive GPU time: for each row, the work that a thread launched while it had a range of that
 * row open. Work counts once for a row, however many of its ranges were open.
 *
 * Visiting every open range at each launch would cost their depth. So each thread keeps a running
 * total of what it has launched, and a row is given the total's growth between the opening of its
 * first range and the closing of its last.
 */
#ifndef KERN_ATTR_INCLUSIVE_H
#define KERN_ATTR_INCLUSIVE_H

#include "base/intmap.h"
#include "ranges/nest.h"

struct gpu_time {
    int64_t kernel_ns, copy_ns;
};

/* All zero to begin with. Calls must come in stream order. */
struct inclusive {
    struct gpu_time *rows; /* complete after inclusive_close_all() */
    size_t row_capacity;
    struct inclusive_thread *threads;
    size_t thread_capacity;
    struct intmap open_counts; /* by thread and row */
};

void inclusive_open(struct inclusive *inclusive, int64_t now, struct open_range range);

/* Thread `id` must have had a range, and the sum of all work must fit in 64 bits. */
void inclusive_launch(struct inclusive *inclusive, int64_t now, uint32_t id, struct gpu_time work);

void inclusive_close_all(struct inclusive *inclusive);
void inclusive_free(struct inclusive *inclusive);

#endif
