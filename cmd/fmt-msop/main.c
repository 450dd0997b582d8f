/*
 * fmt-msop: writes what msop-decode found as a folder of reports: a page, JSON and CSV files, with
 * the names that the Python msOpProf visualizer gives them.
 */
#include "atomic_folder.h"
#include "base/error.h"
#include "csv_files.h"
#include "html/page.h"
#include "json_files.h"
#include "own_files.h"

enum { COMPRESS_ON, COMPRESS_OFF };
enum { INDEX_LIMIT = 64 << 20 };

static const char *const policies[] = {"auto", "omit", "explain"};
static const char *output, *report_name = "report.html";
static bool payload_only, compact, no_compact;
static int compression, policy;
static struct report report;

static const struct option options[] = {
    OPTION_STRING('o', "output", &output, "DIR", "write into DIR, all files or none"),
    OPTION_STRING(0, "report-name", &report_name, "NAME", "the name of the page (report.html)"),
    OPTION_FLAG(0, "payload-only", &payload_only, "write no page"),
    OPTION_FLAG(0, "pretty-payload", &report.pretty, "indent report_payload.json"),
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

static bool html_name_is_plain(struct text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] == '/' || name.data[i] == '\\' || (unsigned char)name.data[i] < ' ')
            return false;
    return text_ends(name, TEXT(".html")) && name.data[0] != '.';
}

static void check_options(void)
{
    if (!output || !*output || strcmp(output, "-") == 0)
        options_die("the report needs a folder; name one with --output");
    if (!html_name_is_plain(text_of(report_name)))
        options_die("--report-name: '%s' is not a plain name that ends in .html", report_name);
    if (compact && no_compact)
        options_die("--compact-payload and --no-compact-payload exclude each other");
}

static void add_launches(struct list paths, struct html_page *page)
{
    struct reader reader;

    reader_open(&reader, paths);
    reader.hides_homes = true;
    for (bool more = reader_next_source(&reader); more;) {
        struct launch launch;

        launch_read(&launch, &reader, page);
        more = reader_next_source(&reader);
        report_charge(&report, PHASE_READ);
        report_add(&report, &launch, more);
    }
    reader_close(&reader);
}

static int64_t draft_page(struct html_page *page)
{
    struct output file;

    folder_draft(report_name, &file);
    html_write(page, &file);
    return folder_finish(&file);
}

/* The earlier report's index names it. */
static void remove_earlier_page(void)
{
    static struct json_parser parser;
    static struct buffer scratch, name;
    const char *path = folder_path_of(INDEX_NAME);
    struct json_error error;
    struct stat status;
    struct input input;

    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INDEX_LIMIT) {
        input_open(&input, path);

        const struct json *index =
            json_parse(&parser, input_peek(&input, (size_t)status.st_size), &error);

        buffer_add(&name, json_text(json_member(index, "html"), &scratch));
        input_close(&input);
    }
    if (html_name_is_plain(buffer_text(&name)))
        folder_remove(buffer_string(&name));
}

static void replace_earlier_report(void)
{
    folder_claim();
    remove_earlier_page();
    folder_remove(INDEX_NAME); /* Removed first and written last, so it marks a whole report. */
    csv_files_remove_earlier();
    folder_publish();
    report_print_summary(&report);
    folder_commit();
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct html_page page;

    check_options();
    report.html_name = payload_only ? NULL : report_name;
    report.policy = policies[policy];
    report.compact = !no_compact;
    report.compress = compression == COMPRESS_ON;
    folder_open(output);
    report_start(&report);
    if (report.html_name)
        html_init(&page, report.compress);
    add_launches(paths, report.html_name ? &page : NULL);
    if (report.html_name)
        report.html_bytes = draft_page(&page);
    report_charge(&report, PHASE_HTML);
    report_finish(&report);
    replace_earlier_report();
    return 0;
}
