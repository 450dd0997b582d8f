/*
 * fmt-compare: writes a report by trace-diff or fuse-diff in the CSV and JSON shapes of wafer's
 * trace comparison, which put the side that is judged first.
 */
#include <strings.h>

#include "base/error.h"
#include "io/output.h"
#include "shapes.h"

enum { UNSET = -1, AS_CSV, AS_JSON };

static int format = UNSET;
static bool layers, partial;
static const char *output_path;

static const struct option options[] = {
    OPTION_CHOICE(0, "format", &format, "csv|json", "by default csv, or json if -o ends in .json"),
    OPTION_FLAG(0, "layers", &layers, "make the CSV of layers, not of operations"),
    OPTION_PARTIAL(&partial),
    OPTION_OUTPUT(&output_path),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "fmt-compare",
    .operands = "[STREAM]",
    .summary = "Write a report by trace-diff or fuse-diff as CSV or JSON with fixed columns. "
               "trace1 is the candidate, or the AMD side against an NVIDIA one.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "trace-diff h100.json.gz mi300.json.gz | fmt-compare --layers\n"
                "fuse-diff eager.json.gz compiled.json.gz | fmt-compare -o fusion.json",
};

static bool is_csv(void)
{
    const char *ending = output_path ? strrchr(output_path, '.') : NULL;

    return format == UNSET ? !ending || strcasecmp(ending, ".json") != 0 : format == AS_CSV;
}

static void write_report(struct sink *sink)
{
    bool of_msop = sink->report->has[DURATIONS];
    bool of_fusion = !of_msop && !sink->report->has[OPERATIONS];

    if (of_msop && layers)
        options_die("msOpProf results have no layers; leave out --layers");
    if (of_fusion && layers)
        options_die("--layers needs a report by trace-diff, and this is one by fuse-diff");
    if (of_msop)
        (sink->is_csv ? write_msop_csv : write_msop_json)(sink);
    else if (of_fusion)
        (sink->is_csv ? write_fusion_csv : write_fusion_json)(sink);
    else if (sink->is_csv)
        (layers ? write_layers_csv : write_operations_csv)(sink);
    else
        write_comparison_json(sink);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct output output;
    struct report report;
    struct sink sink = {&output.buffer, &report, is_csv()};

    if (paths.count > 1)
        options_die("give one report at a time");
    output_open(&output, output_path);
    report_read(&report, paths, partial);
    write_report(&sink);
    report_tell_notes(&report);
    output_close(&output);
    sink_free(&sink);
    report_free(&report);
    return EXIT_FINE;
}
