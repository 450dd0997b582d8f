/* Sweeps GPU work in the order in which it ran, and gives each piece its place among the items. */
#ifndef GRAPH_WORK_ORDER_H
#define GRAPH_WORK_ORDER_H

#include "graph/recording.h"

struct work_order {
    int64_t latency_ns; /* the usual time from a launch to the start, on an idle stream */
    int64_t gap_ns;     /* the usual time between two pieces of work that were both queued */
    int64_t early_ns;   /* when a tenth of the work had started */
    int64_t first_launch_ns, first_launched_work_ns, last_work_ns;
};

/* Takes work as it was recorded. */
void work_order_add(struct recording *recording, const struct work_item *work);

/* Ends the adding, and places all work. Every stream gets a process. */
struct work_order work_order_find(struct recording *recording);

/* The next by `issued_ns`. After the last, that is INT64_MAX. */
void work_order_next(struct recording *recording, struct work_item *work);

static inline void work_take_traits(struct work_item *work, const struct recording *recording,
                                    uint32_t traits)
{
    memcpy(work, intern_text(&recording->work_traits, traits).data, WORK_TRAITS_SIZE);
    work->traits = traits;
}

/* How much of the launch call, from `since` to the work's start, was more than launching. */
static inline int64_t work_call_excess(const struct work_item *work, int64_t since)
{
    int64_t end = number_min(work->launch_ns + work->call_ns, work->start);

    return number_max(end - number_max(since, work->launch_ns) - PLAIN_CALL_NS, 0);
}

#endif
