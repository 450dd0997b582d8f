/*
 * Assigns the slices of one thread or stream to lanes, since a viewer drops a slice that
 * partly overlaps another on its track. Each slice is placed as it comes, and never moved.
 */
#ifndef FMT_TRACE_LANE_PACKING_H
#define FMT_TRACE_LANE_PACKING_H

#include "base/heap.h"

struct span {
    int64_t start, end;
};

struct lane {
    struct span *spans; /* where slices nest, the open ones; otherwise the latest, by time */
    size_t count, capacity;
    int64_t end; /* the latest of any slice */
    int64_t tid; /* the caller's; 0 to begin with */
};

/* All zero to begin with. */
struct packing {
    struct lane *lanes;
    size_t count, capacity;
    struct heap far; /* the lanes that are too many to try in turn, by their `end` */
    size_t latest_far;
};

/* Each gives a lane that lasts until the next call. A packing takes only one sort of slice. */

/* Ranges may nest, and must come in stream order. */
struct lane *packing_add_range(struct packing *packing, struct span span);

/* Work may not nest, and comes in any order. */
struct lane *packing_add_work(struct packing *packing, struct span span);

/* For instants, which fit in anywhere. */
struct lane *packing_first_lane(struct packing *packing);

void packing_free(struct packing *packing);

#endif
