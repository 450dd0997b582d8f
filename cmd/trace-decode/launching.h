/* For --launching: whether a thread launched any GPU work within a range. */
#ifndef TRACE_DECODE_LAUNCHING_H
#define TRACE_DECODE_LAUNCHING_H

#include "io/sorter.h"

struct launching {
    struct sorter *launches; /* by thread and time */
    struct sorter *links;    /* by time, each with the next launch of its thread */
    const struct sorted_item *link;
    int64_t *next_ns; /* by thread */
};

void launching_init(struct launching *launching, size_t memory);

static inline void launching_add(struct launching *launching, uint32_t lane, int64_t launch_ns)
{
    sorter_add(launching->launches, (struct sort_key){lane, launch_ns}, 0);
}

/* Ends the adding. */
void launching_prepare(struct launching *launching, size_t lane_count);

/* Ranges must come in order of their starts. */
bool launching_within(struct launching *launching, uint32_t lane, int64_t start, int64_t end);

void launching_free(struct launching *launching);

#endif
