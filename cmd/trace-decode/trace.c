#include "trace.h"

static void extend(struct trace *trace, int64_t start, int64_t end)
{
    trace->first_ns = trace->has_times ? number_min(trace->first_ns, start) : start;
    trace->last_ns = trace->has_times ? number_max(trace->last_ns, end) : end;
    trace->has_times = true;
    if (end > TIME_LIMIT || trace->last_ns - trace->first_ns > TIME_LIMIT)
        scanner_die(&trace->scanner,
                    "the trace spans over 126 years with this event; mend or remove it");
}

int64_t trace_instant(struct trace *trace)
{
    int64_t time = trace_time(&trace->scanner, KEY_TS);

    extend(trace, time, time);
    return time;
}

struct interval trace_interval(struct trace *trace)
{
    bool has_duration = event_find(trace->event, KEY_DUR);
    struct interval interval = {trace_time(&trace->scanner, KEY_TS),
                                has_duration ? trace_time(&trace->scanner, KEY_DUR) : 0};

    trace->oddities[NO_DURATION] += !has_duration;
    trace->oddities[BACKWARDS] += interval.dur < 0;
    interval.dur = number_max(interval.dur, 0);
    if (!interval_is_lost(interval))
        extend(trace, interval.start, interval.start + interval.dur);
    return interval;
}

struct held *trace_hold(struct sorter *sorter, struct sort_key key, struct held held,
                        struct text members)
{
    struct held *stored = sorter_add(sorter, key, sizeof held + members.size);

    *stored = held;
    memcpy(stored + 1, members.data, members.size);
    return stored;
}
