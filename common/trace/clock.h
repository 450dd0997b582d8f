/* A trace's times are decimal microseconds, often with more digits than a double holds. */
#ifndef TRACE_CLOCK_H
#define TRACE_CLOCK_H

#include "trace/defects.h"

struct interval {
    int64_t start, dur;
};

/* From the first time to the last. All zero is empty. */
struct extent {
    bool has_times;
    int64_t first_ns, last_ns;
};

/*
 * The latest event's "ts" or "dur", as a number or a string, in nanoseconds. Further decimals are
 * rounded. Dies if it is absent, is no number, or is beyond TIME_LIMIT.
 */
int64_t trace_time(const struct scanner *scanner, enum trace_key key);

/* The latest event's "ts" and "dur". A duration that is absent or negative is counted, and is 0. */
static inline struct interval trace_span(const struct scanner *scanner, int64_t defects[DEFECTS])
{
    bool has_duration = event_find(&scanner->event, KEY_DUR);
    int64_t start = trace_time(scanner, KEY_TS);
    int64_t dur = has_duration ? trace_time(scanner, KEY_DUR) : 0;

    defects[NO_DURATION] += !has_duration;
    defects[BACKWARDS] += dur < 0;
    return (struct interval){start, number_max(dur, 0)};
}

/* Dies, at the latest event, if the extent grows beyond TIME_LIMIT. */
static inline void extent_add(struct extent *extent, const struct scanner *scanner, int64_t start,
                              int64_t end)
{
    extent->first_ns = extent->has_times ? number_min(extent->first_ns, start) : start;
    extent->last_ns = extent->has_times ? number_max(extent->last_ns, end) : end;
    extent->has_times = true;
    if (end > TIME_LIMIT || extent->last_ns - extent->first_ns > TIME_LIMIT)
        scanner_die(scanner, "the trace spans over 126 years with this event; mend or remove it");
}

#endif
