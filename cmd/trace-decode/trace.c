#include "trace.h"

int64_t trace_instant(struct trace *trace)
{
    int64_t time = trace_time(&trace->scanner, KEY_TS);

    extent_add(&trace->extent, &trace->scanner, time, time);
    return time;
}

struct interval trace_interval(struct trace *trace)
{
    struct interval interval = trace_span(&trace->scanner, trace->defects);

    if (!interval_is_lost(interval))
        extent_add(&trace->extent, &trace->scanner, interval.start, interval.start + interval.dur);
    return interval;
}

struct held_event *trace_hold(struct sorter *sorter, struct sort_key key, struct held_event held,
                              struct text members)
{
    struct held_event *stored = sorter_add(sorter, key, sizeof held + members.size);

    *stored = held;
    memcpy(stored + 1, members.data, members.size);
    return stored;
}
