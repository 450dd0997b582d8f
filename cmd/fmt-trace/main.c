/* fmt-trace: writes the events of streams as one trace in Chrome's format, for Perfetto. */
#include "timeline.h"

static const char *output;
static bool align, partial;

static const struct option options[] = {
    OPTION_FLAG(0, "align", &align, "line the sources up by their recorders' clocks"),
    OPTION_PARTIAL(&partial),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "fmt-trace",
    .operands = "[STREAM...]",
    .summary = "Write the events of streams as a Chrome trace for Perfetto, with an arrow from "
               "each launch to its GPU work. An output whose name ends in .gz is compressed.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract run.sqlite | kern-attr | fmt-trace -o run.json.gz\n"
                "trace-decode rank*.json.gz | fmt-trace --align -o ranks.json.gz",
};

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct trace_file trace;
    struct reader reader;
    struct alignment alignment = {.is_wanted = align};

    trace_open(&trace, output);
    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.partial = partial;
    reader.needs_order = true;
    reader.needs_events = true;
    while (reader_next_source(&reader))
        timeline_write(&reader, &alignment, &trace);
    reader_close(&reader);
    trace_close(&trace);
    return 0;
}
