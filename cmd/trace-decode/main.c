/* trace-decode: decodes Chrome-format traces, such as PyTorch's, into streams of events. */
#include "base/tasks.h"
#include "decode/formats.h"
#include "decode/range_names.h"
#include "dispatch.h"
#include "emit.h"
#include "round_trip.h"
#include "stream/reader.h"

static struct settings settings = {.memory = DEFAULT_MEMORY};
static const char *output;

static const struct option options[] = {
    OPTION_FLAG(0, "python", &settings.python, "decode Python frames too"),
    OPTION_FLAG(0, "api", &settings.api, "decode calls to the GPU's runtime too"),
    OPTION_FLAG(0, "shapes", &settings.shapes, "give operators their shapes and types"),
    OPTION_FLAG(0, "grid", &settings.grid, "give kernels their grid and block"),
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
               "plain or gzipped: PyTorch's on NVIDIA, AMD or Ascend, or any other.",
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
                            .collective_parts = sorter_new(eighth / 2)};
    scanner_init(&trace->scanner, input);
    event_writer_init(&trace->events, 5 * eighth);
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
    label_cache_free(&trace->labels);
    launch_filter_free(&trace->launch_filter);
    event_writer_free(&trace->events);
    sorter_free(trace->endpoints);
    sorter_free(trace->collective_parts);
    join_free(&trace->flows);
    buffer_free(&trace->members);
    buffer_free(&trace->scratch);
    buffer_free(&trace->spare);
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
    scanner_use_threads(&trace.scanner, tasks_thread_count(settings.threads));

    enum trace_item end = dispatch_trace(&trace);

    if (end == TRACE_MEMBER) {
        round_trip_decode(&trace, writer);
        input_close(&input);
    } else {
        input_close(&input);
        emit_trace(&trace, end == TRACE_END, writer);
    }
    trace_free(&trace);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct writer writer;

    writer_open(&writer, output);
    writer.hides_homes = true;
    for (size_t i = 0; i < paths.count || i == 0; i++)
        decode_trace(paths.count ? paths.items[i] : "-", &writer);
    writer_close(&writer);
    return 0;
}
