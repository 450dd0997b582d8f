#include "emit.h"

#include "ascend.h"
#include "base/alloc.h"
#include "gpu.h"
#include "io/progress.h"
#include "stream/notes.h"

enum { PROGRESS_EVENTS = 8192 };

/* `format` takes the count, and the ending of a plural. */
static void warn_of(struct writer *writer, const char *code, int64_t count, const char *format)
{
    if (count > 0)
        writer_warning(writer, code, format, (long long)count, number_plural(count));
}

static void note_defects(const struct trace *trace, struct writer *writer)
{
    const struct join *join = &trace->launches;
    int64_t waits = trace->not_work;

    defects_write(trace->defects, "", writer);
    if (trace->metadata.joins_ranks)
        writer_info(writer, "joined_ranks",
                    "the trace joins %zu ranks, and the figures cover them all",
                    trace->ranks.count);
    if (waits > 0)
        writer_info(
            writer, "tasks_not_work",
            "not counted as work: %lld device task%s, which are waits, signals, bookkeeping or the "
            "steps of a collective",
            (long long)waits, number_plural(waits));
    write_no_launch_note(writer, trace->no_launch);
    warn_of(writer, "lost_graph_kernels", join->idle[CALL_GRAPH],
            "no kernels for %lld graph replay%s, so GPU time is too low; some versions of ROCm "
            "drop them");
    warn_of(writer, "lost_kernels",
            trace->work ? 0 : join->idle[CALL_KERNEL] + join->idle[CALL_COUNTING_THREADS],
            "%lld kernel launch call%s and no GPU work; the recorder could not trace the GPU, or "
            "the calls were captured into a graph");
    warn_of(writer, "shared_correlation", join->ambiguous,
            "%lld GPU operation%s with a correlation id that several threads used, given to the "
            "earliest call");
}

/* Settles the members of a range whose domain only its process can tell. False if not wanted. */
static bool settle_members(struct trace *trace, const struct held_event *range, struct text *label,
                           struct text *members)
{
    enum ascend_process process =
        ascend_process_named(lanes_process(&trace->lanes, range->lane)->name);

    if (process == ASCEND_OTHER)
        return true;
    if (process == ASCEND_DERIVED || !trace->settings->api)
        return false;
    text_take(label->size ? label : members, TEXT(",\"domain\":\"default\""));
    trace->members.size = 0;
    trace_add_text(trace, "domain", TEXT("api"));
    buffer_add(&trace->members, *label);
    *label = buffer_text(&trace->members);
    return true;
}

/* `latest` has the device that each thread last used, plus one. */
static struct text device_member(const struct trace *trace, const struct held_event *work,
                                 uint32_t *latest)
{
    uint32_t device = work->device;

    if (work->is_to_host)
        device = devices_of_host_copy(&trace->devices, device,
                                      work->has_launch ? latest[work->lane] - 1 : NO_DEVICE,
                                      trace->metadata.members[ROCTRACER].size > 0);
    else if (work->has_launch)
        latest[work->lane] = device + 1;
    return trace->devices.items[device].member;
}

static void write_event(struct trace *trace, const struct sorted_item *item,
                        uint32_t *latest_devices, struct writer *writer)
{
    const struct held_event *event = (const void *)item->bytes;
    struct text label = labels_members(&trace->labels, event->label), members = held_members(item);
    bool is_work = kind_is_gpu_work(event->kind), has_thread = !is_work || event->has_launch;

    if (event->needs_process && trace->metadata.vendor == VENDOR_ASCEND &&
        !settle_members(trace, event, &label, &members))
        return;
    if (event->needs_launch && !launching_within(&trace->launching, event->lane, item->key.major,
                                                 item->key.major + duration_in_order(item->key)))
        return;
    if (has_thread && !trace->lanes.threads[event->lane].written)
        lanes_introduce(&trace->lanes, event->lane, TEXT(""), writer);
    writer_start(writer, event->kind);
    if (!is_work || event->has_start)
        writer_int(writer, "ts_ns",
                   (is_work ? event->start : item->key.major) - trace->extent.first_ns);
    if (is_work || event->kind == KIND_RANGE)
        writer_int(writer, "dur_ns", is_work ? event->dur : duration_in_order(item->key));
    if (event->has_launch)
        writer_int(writer, "launch_ns", item->key.major - trace->extent.first_ns);
    if (has_thread)
        writer_members(writer, trace->lanes.threads[event->lane].members);
    if (is_work)
        writer_members(writer, device_member(trace, event, latest_devices));
    writer_members(writer, label);
    writer_members(writer, members);
    writer_finish(writer);
}

void emit_trace(struct trace *trace, bool is_whole, struct writer *writer)
{
    uint32_t *latest_devices = alloc_zeroed(trace->lanes.tids.count, sizeof *latest_devices);
    const struct sorted_item *item;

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

    launching_prepare(&trace->launching, trace->lanes.tids.count);
    progress_begin("writing", trace->scanner.input->name, sorter_count(trace->events));
    for (int64_t count = 1; (item = sorter_next(trace->events)); count++) {
        write_event(trace, item, latest_devices, writer);
        if (count % PROGRESS_EVENTS == 0)
            progress_advance(PROGRESS_EVENTS);
    }
    progress_end();
    free(latest_devices);
}
