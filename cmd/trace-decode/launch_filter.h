/* For --launching: whether a thread launched any GPU work within a range. */
#ifndef TRACE_DECODE_LAUNCH_FILTER_H
#define TRACE_DECODE_LAUNCH_FILTER_H

#include "io/sorter.h"

struct launch_filter {
    struct sorter *launches; /* by thread and time */
    struct sorter *links;    /* by time, each with the next launch of its thread */
    const struct sorted_item *link;
    int64_t *next_ns; /* by thread */
};

void launch_filter_init(struct launch_filter *filter, size_t memory);

static inline void launch_filter_add(struct launch_filter *filter, uint32_t lane, int64_t launch_ns)
{
    sorter_add(filter->launches, (struct sort_key){lane, launch_ns}, 0);
}

/* Ends the adding. */
void launch_filter_prepare(struct launch_filter *filter, size_t lane_count);

/* Ranges must come in order of their starts. */
bool launch_filter_passes(struct launch_filter *filter, uint32_t lane, int64_t start, int64_t end);

void launch_filter_free(struct launch_filter *filter);

#endif
