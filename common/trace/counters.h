/* The samples of a counter event. Each of its arguments is a series of its own. */
#ifndef TRACE_COUNTERS_H
#define TRACE_COUNTERS_H

#include "trace/event.h"
#include "trace/members.h"

struct counter_samples {
    const struct trace_event *event;
    struct members arguments;
    int64_t skipped; /* those whose value is no number */
};

struct counter_samples counter_samples_of(const struct trace_event *event);

/* Sets `members` to the next one's name, series and value, as JSON. False after the last. */
bool counter_samples_next(struct counter_samples *samples, struct buffer *members,
                          struct buffer *scratch);

#endif
