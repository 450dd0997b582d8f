#include "decode/csv.h"

#include <ctype.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/utf8.h"
#include "decode/formats.h"

/* Fields are unquoted where they lie, so `at` is writable. */
struct parser {
    const char *path;
    char *at, *end;
    char separator;
    int64_t line;
    struct csv *csv;
    size_t count;                   /* of cells */
    int64_t point_line, comma_line; /* of the first number with that decimal mark, or 0 */
};

static void load(struct csv *csv, const char *path)
{
    struct input input;

    input_open(&input, path);
    sniff_refuse_foreign(&input, "a CSV file");

    struct text text = input_peek(&input, CSV_LIMIT + 1);

    if (text.size > CSV_LIMIT)
        die("%s: is larger than the limit of 256 MiB for a CSV file; move it away", path);
    text_take(&text, TEXT(UTF8_BOM));
    buffer_add(&csv->text, text);
    buffer_string(&csv->text);
    input_close(&input);
}

/* The first separator in the header, unless Excel has named one on a line of its own. */
static char find_separator(struct parser *parser)
{
    parser->at += strspn(parser->at, "\r\n");
    if (strncmp(parser->at, "sep=", 4) == 0 && parser->at[4]) {
        parser->at += 5;
        return parser->at[-1];
    }

    char found = parser->at[strcspn(parser->at, ",;\t\n")];

    return (char)(found == ';' || found == '\t' ? found : ',');
}

static struct text take_quoted(struct parser *parser)
{
    char *start = parser->at++, *out = start;

    for (;; *out++ = *parser->at++) {
        if (parser->at == parser->end)
            die("%s: line %lld: a quote is never closed; copy the file again", parser->path,
                (long long)parser->line);
        if (*parser->at == '"' && *++parser->at != '"')
            return text_between(start, out);
        parser->line += *parser->at == '\n';
    }
}

static size_t take_digits(struct text *text)
{
    size_t count = 0;

    while (count < text->size && isdigit((unsigned char)text->data[count]))
        count++;
    *text = text_after(*text, count);
    return count;
}

static bool take_group(struct text *text)
{
    static const char *const marks[] = {",", ".", "'", " ", "\xc2\xa0", "\xe2\x80\xaf"};

    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        struct text rest = *text;

        if (text_take(&rest, text_of(marks[i])) && take_digits(&rest) == 3) {
            *text = rest;
            return true;
        }
    }
    return false;
}

/* As in 1,234,567 or 1.234,5 or 1 234. */
static bool has_thousands(struct text field)
{
    size_t leading = take_digits(&field), groups = 0;

    while (take_group(&field))
        groups++;
    if (text_take(&field, TEXT(".")) || text_take(&field, TEXT(",")))
        take_digits(&field);
    return leading >= 1 && leading <= 3 && groups > 0 && field.size == 0;
}

static bool is_number(struct text field)
{
    double number;

    return number_parse_real(field, &number);
}

/* 0,25 becomes 0.25. */
static void mend_decimal_comma(struct parser *parser, struct text field)
{
    char *comma = memchr(field.data, ',', field.size);

    if (comma) {
        *comma = '.';
        if (!is_number(field))
            *comma = ',';
        else if (!parser->comma_line)
            parser->comma_line = parser->line;
    }
    if (has_thousands(field) && !is_number(field))
        die("%s: line %lld: '%.*s' has thousands separators; save the file without them",
            parser->path, (long long)parser->line, TEXT_BRIEF(field));
}

/* If both marks occur, one of them separates thousands, and nothing says which. */
static void check_decimal_marks(const struct parser *parser)
{
    if (parser->point_line && parser->comma_line)
        die("%s: line %lld has a number with a comma, and line %lld one with a point; save the "
            "file with one decimal mark and no thousands separators",
            parser->path, (long long)parser->comma_line, (long long)parser->point_line);
}

static struct text take_field(struct parser *parser)
{
    bool is_quoted = *parser->at == '"';
    struct text field = is_quoted ? take_quoted(parser) : (struct text){parser->at, 0};

    while (parser->at < parser->end && *parser->at != parser->separator && *parser->at != '\n' &&
           *parser->at != '\r')
        parser->at++;
    if (!is_quoted)
        field = text_trim(text_between(field.data, parser->at));
    if (!parser->point_line && memchr(field.data, '.', field.size) && is_number(field))
        parser->point_line = parser->line;
    if (is_quoted || parser->separator != ',')
        mend_decimal_comma(parser, field);
    return field;
}

/* Appends a line's fields to the cells. Returns how many there are, without the empty last ones. */
static size_t take_line(struct parser *parser, size_t *written)
{
    struct csv *csv = parser->csv;
    size_t used = 0;

    for (*written = 1;; ++*written, parser->at++) {
        struct text field = take_field(parser);

        if (*written > CSV_COLUMN_LIMIT)
            die("%s: line %lld: more than %d fields, which is the limit; move the file away",
                parser->path, (long long)parser->line, CSV_COLUMN_LIMIT);
        ALLOC_GROW(csv->cells, csv->capacity, parser->count + *written);
        csv->cells[parser->count + *written - 1] = field;
        used = field.size ? *written : used;
        if (parser->at == parser->end || *parser->at != parser->separator)
            break;
    }
    parser->at += parser->at < parser->end && *parser->at == '\r';
    parser->at += parser->at < parser->end && *parser->at == '\n';
    return used;
}

static void join_surplus(struct csv *csv, struct text *row, size_t used)
{
    size_t surplus = used - csv->column_count;

    row[0] = text_between(row[0].data, text_end(row[surplus]));
    memmove(row + 1, row + 1 + surplus, (csv->column_count - 1) * sizeof *row);
}

void csv_read(struct csv *csv, const char *path, const char *unquoted)
{
    *csv = (struct csv){0};
    load(csv, path);

    struct parser parser = {path, csv->text.data, csv->text.data + csv->text.size, .line = 1,
                            .csv = csv};

    for (parser.separator = find_separator(&parser); parser.at < parser.end; parser.line++) {
        size_t written, used = take_line(&parser, &written);

        if (used == 0)
            continue;
        if (csv->column_count == 0)
            csv->column_count = used;
        else if (used > csv->column_count && unquoted && csv_column(csv, unquoted) == 0)
            join_surplus(csv, csv->cells + parser.count, used);
        else if (used > csv->column_count || written < csv->column_count)
            die("%s: line %lld: %zu field%s, where the header has %zu; copy the file again, or "
                "make its first line the header",
                path, (long long)parser.line, used, number_plural((int64_t)used),
                csv->column_count);
        csv->row_count += parser.count > 0;
        parser.count += csv->column_count;
        if (parser.count > CSV_CELL_LIMIT)
            die("%s: line %lld: more than %d cells, which is the limit; move the file away", path,
                (long long)parser.line, CSV_CELL_LIMIT);
    }
    check_decimal_marks(&parser);
}

size_t csv_column(const struct csv *csv, const char *name)
{
    for (size_t i = 0; i < csv->column_count; i++)
        if (csv->cells[i].size == strlen(name) &&
            strncasecmp(csv->cells[i].data, name, csv->cells[i].size) == 0)
            return i;
    return NO_SUCH_COLUMN;
}

void csv_free(struct csv *csv)
{
    free(csv->cells);
    buffer_free(&csv->text);
    *csv = (struct csv){0};
}
