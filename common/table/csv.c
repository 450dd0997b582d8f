#include "table/csv.h"

#include <math.h>

#include "text/display.h"

/* Keeps newlines and tabs, which CSV can quote, and escapes the other controls. */
static void escape_controls(struct buffer *out, struct text text)
{
    size_t start = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' || text.data[i] == '\t') {
            display_escape(out, (struct text){text.data + start, i - start});
            buffer_add_char(out, text.data[i]);
            start = i + 1;
        }
    }
    display_escape(out, text_after(text, start));
}

/* Some spreadsheets pass over white space before they look for a formula. */
static bool could_be_formula(struct text text)
{
    struct text trimmed = text_trim(text);

    return text_starts(text, TEXT("\t")) || text_starts(text, TEXT("\r")) ||
           (trimmed.size && trimmed.data[0] && strchr("=+-@", trimmed.data[0]));
}

static void add_text(struct buffer *out, struct text text)
{
    static struct buffer scratch;

    scratch.size = 0;
    if (could_be_formula(text))
        buffer_add_char(&scratch, '\'');
    escape_controls(&scratch, text);

    /* A semicolon separates fields in some locales, and what followed it could be a formula. */
    const char *safe = buffer_string(&scratch);
    const char *quote = !*safe || strpbrk(safe, "\",;\n\t") ? "\"" : "";

    buffer_add_string(out, quote);
    for (; *safe; safe++) {
        if (*safe == '"')
            buffer_add_char(out, '"');
        buffer_add_char(out, *safe);
    }
    buffer_add_string(out, quote);
}

struct buffer *csv_add_field(struct csv_writer *csv)
{
    if (csv->fields++)
        buffer_add_char(csv->out, ',');
    else
        csv->row_start = csv->out->size;
    return csv->out;
}

void csv_add_cell(struct csv_writer *csv, struct cell cell)
{
    if (cell.type == CELL_REAL && cell.real == -INFINITY)
        cell = cell_of_text(TEXT("-inf"));
    if (cell_is_text(cell))
        add_text(csv_add_field(csv), cell_text(cell));
    else
        cell_write_exact(csv_add_field(csv), cell);
}

void csv_end_row(struct csv_writer *csv)
{
    if (csv->fields == 0 || csv->out->size == csv->row_start) /* Readers skip a blank line. */
        buffer_add_string(csv->out, "\"\"");
    buffer_add_string(csv->out, csv->line_end);
    csv->fields = 0;
}
