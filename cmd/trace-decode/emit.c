#include "emit.h"

#include "ascend.h"
#include "ascend_calls.h"
#include "base/alloc.h"
#include "collectives.h"
#include "decode/ascend.h"
#include "device_lanes.h"
#include "gpu.h"
#include "memory.h"
#include "stream/notes.h"
#include "xla.h"

static void note_defects(const struct trace *trace, struct writer *writer)
{
    const struct join *join = &trace->events.join;
    const int64_t *lost = trace->events.calls.lost;

    defects_write(trace->defects, "", writer);
    device_lanes_warn(trace, writer);
    if (trace->xla)
        xla_write_notes(trace, writer);
    if (trace->metadata.joins_ranks)
        writer_info(writer, "joined_ranks",
                    "the trace joins %zu ranks, and the figures cover them all",
                    trace->ranks.count);
    ascend_note_not_work(writer, trace->not_work);
    event_writer_note_no_launch(&trace->events, writer);
    warn_of_count(
        writer, "lost_graph_kernels", lost[LAUNCHES_GRAPH],
        "no kernels for %lld graph replay%s, so GPU time is too low; some versions of ROCm "
        "drop them");
    warn_of_count(
        writer, "lost_kernels", trace->work ? 0 : lost[LAUNCHES_KERNEL],
        "%lld kernel launch call%s and no GPU work; the recorder could not trace the GPU");
    warn_of_count(
        writer, "shared_correlation", join->ambiguous,
        "%lld GPU operation%s with a correlation id that several threads used, given to the "
        "earliest call");
}

/* Ascend's ranges have no category, so only the name of their process tells what they are. */
static enum ascend_process process_of(const struct trace *trace, const struct event *event,
                                      const struct attributes *attributes)
{
    if (!attributes->needs_process || event->kind != KIND_RANGE ||
        trace->metadata.vendor != VENDOR_ASCEND)
        return ASCEND_OTHER;
    return ascend_process_named(lanes_process(&trace->lanes, event->thread)->name);
}

/* A Python frame that is not wanted as a range may still become a `frame`. */
static bool is_wanted(struct trace *trace, struct event *event, const struct attributes *attributes)
{
    enum ascend_process process = process_of(trace, event, attributes);

    if (process == ASCEND_DERIVED || (process == ASCEND_API && !trace->settings->api))
        return false;
    if ((!attributes->is_frame || trace->settings->python) &&
        (!attributes->needs_launch ||
         launch_filter_passes(&trace->launch_filter, event->thread, event->start,
                              event->start + event->dur)))
        return true;
    event->kind = KIND_FRAME;
    return attributes->is_frame && event->dur >= LONG_FRAME_NS;
}

/* The device of a copy to the host may depend on the work before it. See write_device(). */
static void follow_device(struct trace *trace, struct outgoing_event *work)
{
    const struct attributes *attributes = (const void *)work->payload.data;

    if (attributes->is_to_host)
        work->varies = true;
    else if (work->event.has_launch)
        trace->latest_devices[work->event.thread] = attributes->device + 1;
}

static bool admit(void *context, struct outgoing_event *outgoing, struct writer *writer)
{
    struct trace *trace = context;
    struct event *event = &outgoing->event;

    trace->collective.size = 0;
    if (trace->metadata.vendor == VENDOR_ASCEND)
        ascend_name_launch(trace, outgoing);
    else if (event->kind == KIND_KERNEL && event->has_launch)
        collectives_describe_launch(trace, outgoing);
    outgoing->varies |= trace->collective.size > 0;
    if (kind_is_gpu_work(event->kind))
        follow_device(trace, outgoing);
    if (event->kind == KIND_RANGE && !is_wanted(trace, event, (const void *)outgoing->payload.data))
        return false;
    if (event_has_thread(event) && !trace->lanes.threads[event->thread].written)
        lanes_introduce(&trace->lanes, event->thread, TEXT(""), writer);
    if (event->kind == KIND_COUNTER)
        memory_admit(trace, outgoing, writer);
    return true;
}

static void name_thread(void *context, const struct event *event, struct writer *writer)
{
    const struct trace *trace = context;

    writer_members(writer, trace->lanes.threads[event->thread].members);
}

/*
 * rocprofiler-sdk gives a copy to the host the number of the receiving CPU, and roctracer that of
 * the GPU. Where it may be a CPU's, the copy goes to the device that its thread used last.
 */
static void write_device(struct trace *trace, const struct event *work,
                         const struct attributes *attributes, struct writer *writer)
{
    const struct device *devices = trace->devices.items;
    uint32_t device = attributes->device, *latest = trace->latest_devices;

    if (attributes->is_to_host &&
        !(trace->metadata.members[ROCTRACER].size && devices[device].has_work))
        device = work->has_launch && latest[work->thread] ? latest[work->thread] - 1
                                                          : devices[device].fallback;
    if (devices[device].id.size)
        writer_json(writer, "device", devices[device].id);
}

static void describe(void *context, const struct event *event, struct text payload,
                     struct writer *writer)
{
    struct trace *trace = context;
    const struct attributes *attributes = (const void *)payload.data;
    struct text label = label_cache_members(&trace->labels, attributes->label);
    struct text members = text_after(payload, sizeof *attributes);

    if (attributes->is_of_pool && event->kind == KIND_COUNTER) {
        allocations_describe("allocated", trace->pool_devices[attributes->device], writer);
        return;
    }
    if (event->kind == KIND_FRAME)
        text_take(label.size ? &label : &members, TEXT(",\"domain\":\"python\""));
    if (kind_is_gpu_work(event->kind))
        write_device(trace, event, attributes, writer);
    if (process_of(trace, event, attributes) == ASCEND_API) {
        text_take(label.size ? &label : &members, TEXT(",\"domain\":\"default\""));
        writer_string(writer, "domain", "api");
    }
    writer_members(writer, label);
    writer_members(writer, members);
    if (trace->collective.size)
        writer_members(writer, buffer_text(&trace->collective));
    if (attributes->is_of_pool)
        writer_json(writer, "device", trace->pool_devices[attributes->device]);
}

void emit_trace(struct trace *trace, bool is_whole, struct writer *writer)
{
    static const struct event_hooks hooks = {admit, name_thread, describe};

    trace->metadata.joins_ranks = trace->ranks.count > 1;
    metadata_write(&trace->metadata, &trace->devices, trace->extent.first_ns,
                   trace->extent.last_ns - trace->extent.first_ns, writer);
    if (!is_whole)
        writer_incomplete(
            writer,
            "the trace is cut short at byte %lld, and GPU work, which comes last, may be missing",
            (long long)trace->scanner.offset);
    defects_write_repairs(&trace->scanner, "", writer);
    note_defects(trace, writer);

    launch_filter_prepare(&trace->launch_filter, trace->lanes.tids.count);
    trace->latest_devices = alloc_zeroed(trace->lanes.tids.count, sizeof *trace->latest_devices);
    trace->latest_spans = alloc_zeroed(trace->lanes.tids.count, sizeof *trace->latest_spans);
    trace->only_group_size = metadata_only_group_size(&trace->metadata);
    trace->events.origin_ns = trace->extent.first_ns;
    event_writer_emit(&trace->events, trace->scanner.input->name, &hooks, trace, writer);
    for (size_t i = 0; i < trace->lanes.tids.count; i++)
        buffer_free(&trace->latest_spans[i].name);
    free(trace->latest_spans);
    free(trace->latest_devices);
}
