/*
 * fmt-msop: writes what msop-decode found as a folder of reports: a page, JSON and CSV files, with
 * the names that the Python msOpProf visualizer gives them.
 */
#include "base/error.h"
#include "debug.h"
#include "folder.h"
#include "html.h"
#include "report.h"
#include "run/locate.h"
#include "stream/writer.h"

enum { COMPRESS_ON, COMPRESS_OFF };

static const char *const policies[] = {"auto", "omit", "explain"};
static const char *output, *report_name = "report.html";
static bool payload_only, pretty, compact, no_compact;
static int compression, policy;

static const struct option options[] = {
    OPTION_STRING('o', "output", &output, "DIR", "write into DIR, all files or none"),
    OPTION_STRING(0, "report-name", &report_name, "NAME", "the name of the page (report.html)"),
    OPTION_FLAG(0, "payload-only", &payload_only, "write no page"),
    OPTION_FLAG(0, "pretty-payload", &pretty, "indent report_payload.json"),
    OPTION_FLAG(0, "compact-payload", &compact, "write its rows as arrays (the default)"),
    OPTION_FLAG(0, "no-compact-payload", &no_compact, "write its rows as objects"),
    OPTION_CHOICE(0, "compress-payload", &compression, "on|off", "gzip the data in the page (on)"),
    OPTION_CHOICE(0, "unavailable-policy", &policy, "auto|omit|explain",
                  "what msop-decode was told, for the index (auto)"),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "fmt-msop",
    .operands = "-o DIR [STREAM...]",
    .summary = "Write msop-decode's results as a folder with an HTML report, JSON and CSV files, "
               "and print a summary as JSON.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "msop-decode OPPROF_dir | fmt-msop -o report\n"
                "profpipe msop-report --input OPPROF_dir --output report",
};

static void check_options(void)
{
    if (!output || !*output || strcmp(output, "-") == 0)
        options_die("the report needs a folder; name one with --output");
    if (!html_name_is_plain(text_of(report_name)))
        options_die("--report-name: '%s' is not a plain name that ends in .html", report_name);
    if (compact && no_compact)
        options_die("--compact-payload and --no-compact-payload exclude each other");
}

static void read_launch(struct reader *reader, struct launch *launch)
{
    struct buffer begin = {0};

    buffer_add(&launch->source, buffer_text(&reader->source));
    writer_make_begin(&begin, buffer_text(&reader->source));
    html_add(buffer_text(reader->framed ? &reader->begin : &begin));
    for (const struct record *record; (record = reader_next(reader));) {
        html_add(record->line);
        launch_add(launch, reader, record);
    }
    html_add(TEXT("{\"kind\":\"end\"}"));
    if (!launch_table(launch, TEXT("pages")) || launch->profile.size == 0)
        reader_die(reader, "the source is no kernel launch from msop-decode; use fmt-html for it");
    buffer_free(&begin);
}

static void add_launches(struct list paths, struct report *report)
{
    struct reader reader;

    reader_open(&reader, paths);
    reader.hides_homes = true;
    for (bool more = reader_next_source(&reader); more;) {
        struct launch launch = {0};

        read_launch(&reader, &launch);
        more = reader_next_source(&reader);
        report_charge(report, PHASE_READ);
        report_add(report, &launch, more);
        launch_free(&launch);
    }
    reader_close(&reader);
}

static void replace_earlier_report(const struct report *report)
{
    folder_claim();
    html_remove_earlier(INDEX_NAME);
    folder_remove(INDEX_NAME); /* First out and last in, so that it vouches for the rest. */
    debug_remove_earlier();
    folder_publish();
    report_print_summary(report);
    folder_commit();
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct report report = {.html_name = payload_only ? NULL : report_name,
                            .policy = policies[policy],
                            .pretty = pretty,
                            .compact = !no_compact,
                            .compress = compression == COMPRESS_ON};

    check_options();
    locate_hint(argv[0]);
    folder_open(output);
    report_start(&report);
    if (report.html_name)
        html_start(report.html_name, report.compress);
    add_launches(paths, &report);
    if (report.html_name)
        report.html_bytes = html_finish();
    report_charge(&report, PHASE_HTML);
    report_finish(&report);
    replace_earlier_report(&report);
    report_free(&report);
    return 0;
}
