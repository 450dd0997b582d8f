/* Ranges that are written as two events: B and E on one thread, or b and e with one id. */
#ifndef TRACE_BEGIN_END_H
#define TRACE_BEGIN_END_H

#include "io/sorter.h"
#include "trace/clock.h"

/* A whole range. What the caller gave with its beginning follows it. */
struct paired_range {
    struct interval interval;
    bool is_unclosed;
};

static inline bool begin_end_is_beginning(const struct trace_event *event)
{
    return event_phase(event) == 'B' || event_phase(event) == 'b';
}

/* Puts a begin or an end event in `endpoints`. Returns aligned room for `size` bytes. */
void *begin_end_add(struct sorter *endpoints, const struct trace_event *event, uint32_t lane,
                    int64_t time, size_t size);

/*
 * Pairs the endpoints in order of time; a range that never ends lasts until `last_ns`. Returns a
 * new sorter of pairs, in the order of their beginnings, so that of two with equal times the outer
 * comes first.
 */
struct sorter *begin_end_match(struct sorter *endpoints, int64_t last_ns, size_t memory,
                               int64_t defects[DEFECTS]);

#endif
