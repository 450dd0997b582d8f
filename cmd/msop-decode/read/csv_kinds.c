#include "csv_kinds.h"

#include <ctype.h>

#include "base/error.h"
#include "values.h"

enum { STAMP_DIGITS = 17 };

/* Headings, where * is any text in lower case. The first that fits gives the spelling. */
static const char *const of_basics[] = {
    "Op Name",   "Op Type", "Task Duration(us)", "Block Dim",  "Mix Block Dim",
    "Device Id", "Pid",     "Current Freq",      "Rated Freq", NULL};
static const char *const of_metrics[] = {
    "aic_*(GB/s)", "aiv_*(GB/s)", "aic_*", "aiv_*", "*_main_memory_datas(KB)", NULL};
static const char *const of_simulator[] = {"cycles", "call_count", "running_time(us)", NULL};

/* These alone do not make a file readable: they only say what a row is about. */
static const char *const of_others[] = {"block_id", "sub_block_id", "code",   "instr",
                                        "addr",     "pipe",         "detail", NULL};

static const struct csv_kind {
    const char *title;
    const char *const *headings;
} kinds[] = {
    {"OpBasicInfo", of_basics},      {"ArithmeticUtilization", of_metrics},
    {"L2Cache", of_metrics},         {"Memory", of_metrics},
    {"MemoryL0", of_metrics},        {"MemoryUB", of_metrics},
    {"PipeUtilization", of_metrics}, {"ResourceConflictRatio", of_metrics},
    {"code_exe", of_simulator},      {"instr_exe", of_simulator},
};

const struct csv_kind *csv_kind_of(struct text title)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct text rest = title;

        if (text_take_start(&rest, kinds[i].title) && rest.size == 0)
            return &kinds[i];
    }
    return NULL;
}

struct text csv_title_of(const char *path, const char *core)
{
    const char *slash = strrchr(path, '/');
    struct text title = text_of(slash ? slash + 1 : path);
    size_t digits = 0;

    text_take_ending(&title, ".gz");
    text_take_ending(&title, ".csv");
    while (digits < title.size && isdigit((unsigned char)title.data[title.size - 1 - digits]))
        digits++;
    if (digits == STAMP_DIGITS && digits < title.size && title.data[title.size - 1 - digits] == '_')
        title.size -= digits + 1;
    if (core && text_take_start(&title, core))
        text_take(&title, TEXT("_"));

    const struct csv_kind *kind = csv_kind_of(title);

    return kind ? text_of(kind->title) : title;
}

/* Letter case does not count, and a space may stand for an underscore. */
static char folded(char letter)
{
    return (char)(letter == ' ' ? '_' : tolower((unsigned char)letter));
}

static bool are_alike(const char *a, const char *b, size_t size)
{
    while (size > 0 && folded(a[size - 1]) == folded(b[size - 1]))
        size--;
    return size == 0;
}

static bool fits(struct text heading, const char *pattern)
{
    const char *star = strchr(pattern, '*');
    size_t start = star ? (size_t)(star - pattern) : 0;
    struct text ending = text_of(star ? star + 1 : pattern);

    return (star ? heading.size >= start + ending.size : heading.size == ending.size) &&
           are_alike(heading.data, pattern, start) &&
           are_alike(text_end(heading) - ending.size, ending.data, ending.size);
}

static const char *pattern_of(struct text heading, const char *const *patterns)
{
    while (*patterns && !fits(heading, *patterns))
        patterns++;
    return *patterns;
}

static void respell(struct csv *csv, struct text heading, const char *pattern)
{
    char *letters = csv->text.data + (heading.data - csv->text.data);
    const char *star = strchr(pattern, '*');
    struct text ending = text_of(star ? star + 1 : pattern);

    for (size_t i = 0; i < heading.size; i++)
        letters[i] = folded(letters[i]);
    memcpy(letters + heading.size - ending.size, ending.data, ending.size);
}

bool csv_match_headings(struct csv *csv, const struct csv_kind *kind)
{
    bool has_figures = false;

    for (size_t i = 0; i < csv->column_count; i++) {
        const char *pattern = pattern_of(csv_header(csv, i), kind->headings);

        has_figures |= pattern != NULL;
        pattern = pattern ? pattern : pattern_of(csv_header(csv, i), of_others);
        if (pattern)
            respell(csv, csv_header(csv, i), pattern);
    }
    return has_figures;
}

/* A tool that reads every number as a real one saves 12 as 12.0. */
static void drop_zero_fraction(struct text *cell)
{
    struct text rest = *cell;

    while (text_take_ending(&rest, "0"))
        continue;
    if (text_take_ending(&rest, "."))
        *cell = rest;
}

static bool is_block_id(struct text cell)
{
    int64_t id;

    return number_parse_int(cell, &id) || (cell.size && value_is_missing(cell));
}

void csv_check_rows(struct csv *csv, const char *path)
{
    size_t block = csv_column(csv, "block_id"), pipe = csv_column(csv, "pipe");
    size_t id = block != NO_SUCH_COLUMN ? block : csv_column(csv, "addr");

    for (size_t row = 0; row < csv->row_count && id != NO_SUCH_COLUMN; row++) {
        drop_zero_fraction(&csv->cells[(row + 1) * csv->column_count + id]);
        if (id == block ? !is_block_id(csv_cell(csv, row, id))
                        : pipe != NO_SUCH_COLUMN && !csv_cell(csv, row, pipe).size)
            die("%s: row %zu below the header names no %s; remove rows that were added, such as "
                "totals or units",
                path, row + 1, id == block ? "block" : "pipe");
    }
}

bool csv_is_msopprofs(const struct csv *csv)
{
    for (size_t i = 0; i < csv->column_count; i++)
        for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
            if (pattern_of(csv_header(csv, i), kinds[kind].headings))
                return true;
    return false;
}
