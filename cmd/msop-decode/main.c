/*
 * msop-decode: decodes what Ascend's msOpProf writes into tables, views and events.
 *
 * read/ turns the vendor's files into plain structures, tables/ writes those as records, and
 * conclusions/ writes the verdict. Each folder uses only those before it.
 */
#include "base/error.h"
#include "conclusions/verdict.h"
#include "read/discover.h"
#include "stream/reader.h"
#include "tables/features.h"
#include "tables/launch_selection.h"
#include "tables/report.h"

static struct settings settings = {.memory = DEFAULT_MEMORY};
static struct selection selection;
static struct list features;
static int preset;
static bool list_launches, list_features;
static const char *explained, *output;

static const struct option options[] = {
    OPTION_CHOICE(0, "preset", &preset, PRESET_CHOICES, "which features to decode (complete)"),
    OPTION_LIST('f', "feature", &features, "only these features, and show their long tables"),
    OPTION_FLAG(0, "list-features", &list_features, "list the features"),
    OPTION_STRING(0, "explain", &explained, "FEATURE",
                  "say what a feature shows and needs, as JSON"),
    OPTION_CHOICE(0, "unavailable-policy", &settings.policy, "auto|omit|explain",
                  "for a page without data (explain it if it was named)"),
    OPTION_STRINGS(0, "memory-info", &settings.memory_info, "FILE",
                   "the compiler's memory_info.json"),
    OPTION_FLAG(0, "list-launches", &list_launches, "list the kernel launches, and decode none"),
    OPTION_STRINGS(0, "kernel", &selection.kernels.sources, "REGEX",
                   "only the kernels whose name matches"),
    OPTION_LIST(0, "launch", &selection.launches, "only these launches of each kernel, from 0"),
    OPTION_LIST(0, "device", &selection.devices, "only the launches on these devices"),
    OPTION_COUNT(0, "max-trace-events", &settings.max_trace_events,
                 "keep at most N slices of a timeline (all)"),
    OPTION_COUNT(0, "max-raw-rows", &settings.max_raw_rows,
                 "keep at most N rows of a CSV file (all)"),
    OPTION_FLAG(0, "no-events", &settings.no_events, "write the results without the events"),
    OPTION_PARTIAL(&settings.partial),
    OPTION_MEMORY(&settings.memory),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "msop-decode",
    .operands = "[PROFILE...]",
    .summary = "Decode msOpProf's output: an OPPROF folder, a collection or a visualize_data.bin. "
               "Each kernel launch becomes a source.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "msop-decode OPPROF_dir | fmt-table\n"
                "msop-decode OPPROF_dir --kernel Matmul --feature memory | fmt-table",
};

static void describe_features(void)
{
    struct output out;

    output_open(&out, output);
    if (explained)
        feature_explain(feature_named(explained), &out.buffer);
    else
        features_list(&out.buffer);
    output_close(&out);
}

/* A filter that needs the events must be able to tell that they were left out. */
static void begin_launch(const struct launch *launch, struct writer *writer)
{
    struct buffer line = {0};

    writer_make_begin(&line, text_of(launch->source));
    if (settings.no_events)
        writer_mark_no_events(&line);
    writer_begin_line(writer, buffer_text(&line));
    buffer_free(&line);
}

static void decode_launch(struct launch *launch, struct writer *writer)
{
    struct report report;

    if (settings.memory_info.count > 0)
        launch->memory_info.count = 0;
    for (size_t i = 0; i < settings.memory_info.count; i++)
        list_add(&launch->memory_info, settings.memory_info.items[i]);
    launch_refuse_foreign(launch);
    begin_launch(launch, writer);
    report_start(&report, launch, &settings, writer);
    write_verdict(&report.summary);
    report_finish(&report);
}

static void decode_launches(struct discovery *discovery, const char *path, struct writer *writer)
{
    bool found = false;

    for (size_t i = 0; i < discovery->count; i++) {
        if (selection_takes(&selection, &discovery->launches[i])) {
            decode_launch(&discovery->launches[i], writer);
            found = true;
        }
        launch_free(&discovery->launches[i]);
    }
    if (!found)
        die("%s: no launch is selected; see which there are with --list-launches",
            input_name_of(path));
}

static void decode_profile(const char *path, struct writer *writer)
{
    struct discovery discovery = {.partial = settings.partial};

    discover(&discovery, path);
    if (list_launches) {
        writer_begin(writer, text_of(input_name_of(path)));
        selection_list(&selection, discovery.launches, discovery.count, writer);
    } else {
        decode_launches(&discovery, path, writer);
    }
    discovery_free(&discovery);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct writer writer;

    if (list_features || explained) {
        describe_features();
        return 0;
    }
    settings.features = features_choose(&features, preset);
    settings.features_were_named = features.count > 0;
    name_choice_compile(&selection.kernels, false, "--kernel");
    if (paths.count == 0 && settings.memory_info.count > 0)
        paths = (struct list){settings.memory_info.items, 1};
    writer_open(&writer, output);
    writer.hides_homes = true;
    if (writer.output.fd == STDOUT_FILENO)
        writer_promise_source(text_of(input_name_of(paths.count ? paths.items[0] : NULL)));
    for (size_t i = 0; i < paths.count || i == 0; i++)
        decode_profile(paths.count ? paths.items[i] : "-", &writer);
    writer_close(&writer);
    name_choice_free(&selection.kernels);
    return 0;
}
