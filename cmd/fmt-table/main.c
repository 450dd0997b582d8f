/*
 * fmt-table: writes the tables and notes of a stream as text, Markdown, CSV or JSON.
 *
 * It knows no particular table. The input is read whole (sources.h), each table gets a listing with
 * its columns, order and totals (arrange.h), and only then is anything written (formats.h).
 */
#include <sys/ioctl.h>
#include <unistd.h>

#include "arrange.h"
#include "base/error.h"
#include "formats.h"
#include "table_choice.h"
#include "text/display.h"

enum { UNSET = -1, TERMINAL_ROWS = 40, TERMINAL_WIDTH = 80, WIDEST_PAGE = 100000 };
enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

static const char *output_path;
static int format = UNSET, color = COLOR_AUTO;
static int64_t top = UNSET, width = UNSET;

static const struct option options[] = {
    OPTION_CHOICE(0, "format", &format, "text|markdown|csv|json|ndjson",
                  "by default text, or what the ending of -o implies"),
    OPTION_LIST(0, "table", &settings.tables, "show only these tables"),
    OPTION_LIST(0, "columns", &settings.columns,
                "show these: [TABLE.]NAME[%][=Title]; % is its share"),
    OPTION_LIST(0, "sort", &settings.sort, "order rows by these: [TABLE.]NAME[:asc|:desc]"),
    OPTION_COUNT(0, "top", &top, "show N rows and fold the rest (all; 40 on a terminal)"),
    OPTION_FLAG(0, "wide", &settings.wide, "shorten no name, and drop no column to fit"),
    OPTION_COUNT(0, "width", &width, "fit text to N columns (COLUMNS, or the terminal's)"),
    OPTION_FLAG(0, "exact", &settings.exact, "write whole nanoseconds and bytes"),
    OPTION_FLAG(0, "explain", &settings.explain, "say what each column means"),
    OPTION_FLAG(0, "events", &settings.events, "list the events too, as the table 'events'"),
    OPTION_CHOICE(0, "color", &color, "auto|always|never", "when to use colour (auto)"),
    OPTION_PARTIAL(&settings.partial),
    OPTION_OUTPUT(&output_path),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "fmt-table",
    .operands = "[STREAM...]",
    .summary = "Show the tables and notes of a stream as text, Markdown, CSV or JSON.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract run.sqlite | cp-sweep | kern-attr | fmt-table\n"
                "fmt-table --sort self_ns --top 10 --columns name,self_ns,self_ns% run.ndjson\n"
                "fmt-table --table ranges -o ranges.csv run.ndjson",
};

static enum format format_of_path(const char *path)
{
    static const char *const endings[] = {".txt", ".md", ".csv", ".json", ".ndjson"};
    struct text name = output_plain_name(path ? path : "");

    if (text_take_ending(&name, ".html") || text_take_ending(&name, ".htm"))
        die("%s: use fmt-html for HTML; the formats are text (.txt), markdown (.md), csv, json and "
            "ndjson",
            path);
    for (enum format i = 0; i < COUNT_OF(endings); i++)
        if (text_take_ending(&name, endings[i]))
            return i;
    return AS_PLAIN;
}

static size_t page_width(int fd)
{
    const char *variable = getenv("COLUMNS");
    struct winsize window;
    int64_t columns = width;

    if (columns == UNSET && variable && !number_parse_int(text_of(variable), &columns))
        columns = UNSET;
    if (columns > 0 || width == 0)
        return (size_t)number_min(columns, WIDEST_PAGE);
    if (!isatty(fd))
        return 0;
    return ioctl(fd, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : TERMINAL_WIDTH;
}

static bool terminal_takes_color(void)
{
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

    return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void adapt_to_output(int fd)
{
    bool on_terminal = settings.format == AS_PLAIN && isatty(fd);

    settings.width = page_width(fd);
    settings.bars = on_terminal;
    settings.color =
        color == COLOR_AUTO ? on_terminal && terminal_takes_color() : color == COLOR_ALWAYS;
    settings.top_is_implied = top == UNSET;
    settings.top = top != UNSET ? (size_t)top : on_terminal ? TERMINAL_ROWS : 0;
}

static void write_report(struct output *output, struct sources *sources)
{
    switch (settings.format) {
    case AS_PLAIN:
        text_write_sources(output, sources);
        break;
    case AS_MARKDOWN:
        markdown_write_sources(output, sources);
        break;
    case AS_CSV:
        csv_write_sources(output, sources);
        break;
    case AS_JSON:
        json_write_sources(output, sources);
        break;
    case AS_NDJSON:
        for (const struct spool_item *line; (line = spool_next(&sources->records));)
            output_write(output, (struct text){line->bytes, line->size});
        break;
    }
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct output output;
    static struct sources sources;

    settings.format = format == UNSET ? format_of_path(output_path) : (enum format)format;
    display_init();
    output_open(&output, output_path);
    adapt_to_output(output.fd);
    sources_read(&sources, paths);
    check_requests(&sources);
    arrange_tables(&sources);
    write_report(&output, &sources);
    output_close(&output);
    return EXIT_FINE;
}
