#include "dispatch.h"

#include "ascend.h"
#include "base/error.h"
#include "gpu.h"
#include "host.h"
#include "rank_assignment.h"
#include "trace/round_trip.h"

static void take_span(struct trace *trace)
{
    enum role role = role_of(event_raw(trace->event, KEY_CATEGORY));
    /* An unwanted span extends the trace too, so the origin does not depend on the options. */
    struct interval interval = trace_interval(trace);

    trace->metadata.is_pytorch |= role < ROLE_SKIPPED;
    trace->metadata.has_frames |= role == ROLE_FRAME;
    if (role >= ROLE_KERNEL && role <= ROLE_FILL) {
        gpu_add_work(trace,
                     role == ROLE_KERNEL ? KIND_KERNEL
                     : role == ROLE_COPY ? KIND_MEMCPY
                                         : KIND_MEMSET,
                     interval);
        return;
    }
    if (role == ROLE_PLAIN && ascend_add_task(trace, interval))
        return;
    if (role == ROLE_CALL)
        gpu_add_call(trace, interval);
    host_add_range(trace, role, interval);
}

static void take_event(struct trace *trace)
{
    char letter = event_phase(trace->event);

    switch (letter) {
    case 'X':
        take_span(trace);
        break;
    case 's':
    case 't':
    case 'f': /* Kineto's flows add nothing to its correlation ids, and cannot be trusted. */
        if (letter == 't' || !ascend_add_flow(trace, letter == 's'))
            metadata_count_skipped(&trace->metadata, TEXT("flow"));
        break;
    case 'B':
    case 'E':
    case 'b':
    case 'e':
        host_add_endpoint(trace);
        break;
    case 'i':
    case 'I':
    case 'n':
    case 'R':
        host_add_mark(trace);
        break;
    case 'C':
        host_add_counter(trace);
        break;
    case 'M':
        lanes_take_metadata(&trace->lanes, trace->event);
        break;
    default: /* Some writers end the array with {}, to be rid of the last comma. */
        trace->defects[UNKNOWN_PHASE] += trace->event->present != 0;
        return;
    }
    trace->recognised++;
}

enum trace_item dispatch_trace(struct trace *trace)
{
    enum trace_item item;

    while ((item = scanner_next(&trace->scanner)) == TRACE_EVENT || item == TRACE_MEMBER) {
        if (item == TRACE_EVENT)
            take_event(trace);
        else if (!trace->scanner.has_events &&
                 text_is(buffer_text(&trace->scanner.key), ROUND_TRIP_MARK))
            return TRACE_MEMBER;
        else
            metadata_take(&trace->metadata, &trace->scanner);
    }
    trace_check_end(trace, item);
    if (item == TRACE_END && (!trace->scanner.has_events ||
                              (trace->recognised == 0 && trace->defects[UNKNOWN_PHASE] > 0)))
        die("%s: is JSON, but not a trace: it has no \"traceEvents\", nor is it an array of "
            "events; name what export_chrome_trace() wrote",
            trace->scanner.input->name);

    host_pair_endpoints(trace);
    ascend_join_flows(trace);
    ascend_drop_duplicates(trace);
    if (trace->ranks.count > 1)
        assign_ranks(trace);
    gpu_join(trace);
    devices_name(&trace->devices, &trace->lanes.pids);
    return item;
}
