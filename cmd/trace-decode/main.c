/* trace-decode: decodes Chrome-format traces, such as PyTorch's, into streams of events. */
#include "ascend.h"
#include "ascend_calls.h"
#include "base/error.h"
#include "base/tasks.h"
#include "collectives.h"
#include "decode/formats.h"
#include "decode/operands.h"
#include "decode/range_names.h"
#include "emit.h"
#include "gpu.h"
#include "host.h"
#include "memory.h"
#include "rank_assignment.h"
#include "round_trip.h"
#include "stream/reader.h"
#include "trace/round_trip.h"
#include "xla.h"

static struct settings settings = {.memory = DEFAULT_MEMORY};
static const char *output;

static const struct option options[] = {
    OPTION_FLAG(0, "python", &settings.python, "decode Python frames too"),
    OPTION_FLAG(0, "api", &settings.api, "decode calls to the GPU's runtime too"),
    OPTION_FLAG(0, "shapes", &settings.shapes, "give operators their shapes and types"),
    OPTION_FLAG(0, "grid", &settings.grid, "give kernels their grid and block"),
    OPTION_FLAG(0, "capture", &settings.capture,
                "give launches that were captured into a graph their kernel and grid"),
    OPTION_FLAG(0, "launching", &settings.launching,
                "keep only the operators and frames that launch GPU work"),
    OPTION_RAW_NAMES(&settings.raw_names),
    OPTION_PARTIAL(&settings.partial),
    OPTION_MEMORY(&settings.memory),
    OPTION_THREADS(&settings.threads),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "trace-decode",
    .operands = "[TRACE...]",
    .summary = "Decode operators, annotations and GPU work from a trace in Chrome's JSON format, "
               "plain or gzipped: PyTorch's on NVIDIA, AMD or Ascend, JAX's or TensorFlow's, or "
               "any other.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "trace-decode rank0.json.gz | cp-sweep | kern-attr | fmt-table\n"
                "trace-decode --python --shapes rank0.json.gz -o rank0.ndjson",
};

static void trace_init(struct trace *trace, struct input *input)
{
    size_t eighth = (size_t)settings.memory / 8;

    *trace = (struct trace){.settings = &settings,
                            .event = &trace->scanner.event,
                            .labels.memory = eighth / 2,
                            .endpoints = sorter_new(eighth),
                            .collective_parts = sorter_new(eighth / 4),
                            .ascend_calls = sorter_new(eighth / 4)};
    scanner_init(&trace->scanner, input, tasks_thread_count(settings.threads));
    event_writer_init(&trace->events, 5 * eighth);
    collective_calls_init(&trace->collective_calls, eighth / 4);
    join_init(&trace->flows, eighth / 2);
    launch_filter_init(&trace->launch_filter, eighth / 2);
}

static void trace_free(struct trace *trace)
{
    scanner_free(&trace->scanner);
    metadata_free(&trace->metadata);
    lanes_free(&trace->lanes);
    ranks_free(&trace->ranks);
    devices_free(&trace->devices);
    allocations_free(&trace->allocations);
    free(trace->pool_devices);
    label_cache_free(&trace->labels);
    launch_filter_free(&trace->launch_filter);
    event_writer_free(&trace->events);
    sorter_free(trace->endpoints);
    sorter_free(trace->collective_parts);
    sorter_free(trace->ascend_calls);
    xla_free(trace->xla);
    collective_calls_free(&trace->collective_calls);
    join_free(&trace->flows);
    buffer_free(&trace->collective);
    buffer_free(&trace->members);
    buffer_free(&trace->scratch);
    buffer_free(&trace->spare);
}

static void take_span(struct trace *trace)
{
    static const enum kind kinds[] = {KIND_KERNEL, KIND_MEMCPY, KIND_MEMSET};
    enum role role = role_of(trace->event);
    struct interval interval = trace_span(&trace->scanner, trace->defects);

    /* An unwanted span extends the trace too, so the origin does not depend on the options. */
    if (!interval_is_lost(interval))
        extent_add(&trace->extent, &trace->scanner, interval.start, interval.start + interval.dur);
    trace->metadata.is_pytorch |= role < ROLE_WAIT;
    trace->metadata.has_frames |= role == ROLE_FRAME;
    if (role >= ROLE_KERNEL && role <= ROLE_FILL) {
        gpu_add_work(trace, kinds[role - ROLE_KERNEL], interval);
        return;
    }
    if (role == ROLE_PLAIN && ascend_add_task(trace, interval))
        return;
    if (role == ROLE_CALL)
        gpu_add_call(trace, interval);
    if (role == ROLE_WAIT)
        gpu_add_wait(trace);
    if (role <= ROLE_ANNOTATION)
        collectives_add_call(trace, interval);
    ascend_add_call(trace, role, interval);
    host_add_range(trace, role, interval);
}

static void take_event(struct trace *trace)
{
    char letter = event_phase(trace->event);

    switch (letter) {
    case 'X':
        if (!trace->xla || !xla_add_span(trace))
            take_span(trace);
        break;
    case 's':
    case 't':
    case 'f': /* Kineto's flows add nothing to its correlation ids, and cannot be trusted. */
        if (letter == 't' || !ascend_add_flow(trace, letter == 's'))
            trace_count_skipped(trace, TEXT("flow"));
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
        xla_take_metadata(trace);
        break;
    default: /* Some writers end the array with {}, to be rid of the last comma. */
        trace->defects[UNKNOWN_PHASE] += trace->event->present != 0;
        return;
    }
    trace->recognised++;
}

/* The first pass puts every event in a sorter, and the second writes them. */
static void read_and_emit(struct trace *trace, struct writer *writer)
{
    enum trace_item item;

    while ((item = trace_next(trace)) == TRACE_EVENT || item == TRACE_MEMBER) {
        if (item == TRACE_EVENT) {
            take_event(trace);
        } else if (!trace->scanner.has_events &&
                   text_is(buffer_text(&trace->scanner.key), ROUND_TRIP_MARK)) {
            round_trip_decode(trace, writer);
            input_close(trace->scanner.input);
            return;
        } else {
            metadata_take(&trace->metadata, &trace->scanner);
        }
    }
    if (item == TRACE_END && (!trace->scanner.has_events ||
                              (trace->recognised == 0 && trace->defects[UNKNOWN_PHASE] > 0)))
        die("%s: is JSON, but not a trace: it has no \"traceEvents\", nor is it an array of "
            "events; name what export_chrome_trace() wrote",
            trace->scanner.input->name);

    if (trace->xla)
        xla_finish(trace);
    host_pair_endpoints(trace);
    ascend_join_flows(trace);
    ascend_drop_duplicates(trace);
    ascend_place_calls(trace);
    if (trace->ranks.count > 1)
        assign_ranks(trace);
    gpu_join(trace);
    devices_name(&trace->devices, &trace->lanes);
    memory_name_devices(trace);
    input_close(trace->scanner.input);
    emit_trace(trace, item == TRACE_END, writer);
}

static void decode_trace(const char *path, struct writer *writer)
{
    struct input input;
    struct trace trace;

    writer_begin(writer, text_of(input_name_of(path)));
    input_open(&input, path);
    input.tolerate_cut = settings.partial;

    enum file_format format = sniff(&input).format;

    if (format != FORMAT_TRACE && format != FORMAT_JSON)
        sniff_refuse(&input, "a JSON trace", "name what export_chrome_trace() wrote");
    trace_init(&trace, &input);
    read_and_emit(&trace, writer);
    trace_free(&trace);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    decode_operands(paths, output, decode_trace);
    return 0;
}
