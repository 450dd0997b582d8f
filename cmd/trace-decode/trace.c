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

void trace_check_end(struct trace *trace, enum trace_item item)
{
    if (item == TRACE_CUT && !trace->settings->partial)
        scanner_die(&trace->scanner,
                    "the trace is cut short; copy or record it again, or accept it with --partial");
}
