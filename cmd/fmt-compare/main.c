/*
 * fmt-compare: writes a report by trace-diff or fuse-diff in the CSV and JSON shapes of wafer's
 * trace comparison, which put the side that is judged first.
 */

#include "base/error.h"
#include "io/output.h"
#include "layouts.h"
#include "stream/shown_note.h"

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
    struct text name = output_plain_name(output_path ? output_path : "");

    return format == UNSET ? !text_take_ending(&name, ".json") : format == AS_CSV;
}

static void write_comparison(struct fields *out)
{
    bool of_msop = comparison_table("durations");
    bool of_fusion = !of_msop && !comparison_table("operations");

    if (of_msop && layers)
        options_die("msOpProf results have no layers; leave out --layers");
    if (of_fusion && layers)
        options_die("--layers needs a report by trace-diff, and this is one by fuse-diff");
    if (of_msop)
        (out->is_csv ? write_msop_csv : write_msop_json)(out);
    else if (of_fusion)
        (out->is_csv ? write_fusion_csv : write_fusion_json)(out);
    else if (out->is_csv)
        (layers ? write_layers_csv : write_operations_csv)(out);
    else
        write_comparison_json(out);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct output output;
    struct fields out = {is_csv(), .csv = {&output.buffer, "\r\n"},
                         .json = {&output.buffer, .indents = true}};

    if (paths.count > 1)
        options_die("give one report at a time");
    output_open(&output, output_path);
    comparison_read(paths, partial);
    write_comparison(&out);
    for (size_t i = 0; i < comparison.notes.count; i++)
        note_print(NULL, comparison.notes.items[i]);
    output_close(&output);
    return EXIT_FINE;
}
