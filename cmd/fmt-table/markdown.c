/* The report as GitHub-flavoured Markdown. Text from the stream never begins a line. */
#include "facts.h"
#include "formats.h"
#include "grid.h"
#include "text/display.h"

static bool is_alphanumeric(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/* An underscore inside a word is never emphasis, and names are full of them. */
static bool is_inside_word(struct text text, size_t i)
{
    return i > 0 && i + 1 < text.size && is_alphanumeric(text.data[i - 1]) &&
           is_alphanumeric(text.data[i + 1]);
}

/* Appends text whose controls are escaped already, so that none of it is markup. */
static void add_literal(struct buffer *out, struct text text)
{
    while (text_take(&text, TEXT(" ")))
        buffer_add_string(out, "&nbsp;");
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];

        if (c == '<' || c == '>' || c == '&') {
            buffer_add_string(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (strchr("\\`*[]|~#$", c) || (c == '_' && !is_inside_word(text, i)))
            buffer_add_char(out, '\\');
        buffer_add_char(out, c);
    }
}

static void add_line(struct buffer *out, const char *markup, struct text text)
{
    buffer_add_string(out, markup);
    add_literal(out, text);
    buffer_add_char(out, '\n');
}

static void add_raw_line(struct buffer *out, const char *markup, struct text raw)
{
    struct buffer escaped = {0};

    display_escape(&escaped, raw);
    add_line(out, markup, buffer_text(&escaped));
    buffer_free(&escaped);
}

/* Begins a list item with a column's title. */
static void add_term(struct buffer *out, const struct view_column *column)
{
    struct buffer title = {0};

    view_write_title(&title, column);
    buffer_add_string(out, "- **");
    add_literal(out, buffer_text(&title));
    buffer_add_string(out, ":** ");
    buffer_free(&title);
}

static void write_cards(struct output *output, const struct view *view)
{
    struct buffer *out = &output->buffer, value = {0};

    for (size_t row = 0; row < view->line_count; row++) {
        buffer_add_string(out, row ? "\n---\n\n" : "");
        for (size_t i = 0; i < view->column_count; i++) {
            value.size = 0;
            view_write_cell(&value, view, &view->lines[row], i);
            if (value.size || view->columns[i].is_asked) {
                add_term(out, &view->columns[i]);
                add_line(out, "", value.size ? buffer_text(&value) : TEXT("-"));
            }
        }
        output_drain(output);
    }
    if (view->omitted_rows)
        buffer_printf(out, "\n(%zu more)\n", view->omitted_rows);
    buffer_free(&value);
}

static void add_cell(struct buffer *out, struct text text, bool is_bold)
{
    const char *emphasis = is_bold && text.size ? "**" : "";

    buffer_add_string(out, "| ");
    buffer_add_string(out, emphasis);
    add_literal(out, text);
    buffer_add_string(out, emphasis);
    buffer_add_char(out, ' ');
}

static void write_table(struct output *output, const struct view *view)
{
    struct buffer *out = &output->buffer;
    struct grid grid;

    grid_init(&grid, view);
    for (size_t i = 0; i < view->column_count; i++)
        add_cell(out, buffer_text(&grid.layout.slots[i].title), false);
    buffer_add_string(out, "|\n");
    for (size_t i = 0; i < view->column_count; i++)
        buffer_add_string(out, view_is_numeric(&view->columns[i]) ? "| ---: " : "| --- ");
    buffer_add_string(out, "|\n");
    for (size_t row = 0; row < view->line_count; row++) {
        const struct line *line = &view->lines[row];

        for (size_t i = 0; i < view->column_count; i++)
            add_cell(out, grid_cell(&grid, line, i), line->type == LINE_TOTAL);
        buffer_add_string(out, "|\n");
        output_drain(output);
    }
    grid_free(&grid);
}

static void write_view(struct output *output, const struct view *view)
{
    struct buffer *out = &output->buffer;
    const char *opening = view->sheet->schema.is_card ? "\nWhat they mean:\n\n" : "\n";

    add_line(out, "\n### ", buffer_text(&view->title));
    buffer_add_char(out, '\n');
    if (view->sheet->row_count == 0)
        buffer_add_string(out, "(no rows)\n");
    else if (view->sheet->schema.is_card)
        write_cards(output, view);
    else
        write_table(output, view);
    for (size_t i = 0; i < view->column_count; i++) {
        if (view_explains(view, i)) {
            buffer_add_string(out, opening);
            opening = "";
            add_term(out, &view->columns[i]);
            add_raw_line(out, "", view->columns[i].spec->help);
        }
    }
}

static void add_introduction(struct buffer *out, const struct source *source)
{
    struct buffer text = {0};
    struct text line;

    add_raw_line(out, "## ", source->name);
    facts_write(&text, source);
    buffer_add_string(out, text.size ? "\n" : "");
    for (struct text facts = buffer_text(&text); facts_take_line(&facts, &line);)
        add_line(out, "- ", line);
    for (size_t i = 0; i < source->note_count; i++)
        add_raw_line(out, source->notes[i].is_warning ? "\n> **Warning:** " : "\n> Note: ",
                     source->notes[i].text);
    buffer_free(&text);
}

void markdown_write_report(struct output *output, const struct report *report)
{
    struct buffer *out = &output->buffer;

    for (size_t i = 0; i < report->source_count; i++) {
        const struct source *source = &report->sources[i];

        buffer_add_string(out, i ? "\n" : "");
        add_introduction(out, source);
        for (size_t j = 0; j < source->view_count; j++)
            write_view(output, &source->views[j]);
        if (source->only_events || source->tables.count == 0)
            add_line(out, "\n",
                     source->only_events ? TEXT(NEXT_STAGE_HINT) : TEXT(NOTHING_TO_SHOW));
    }
}
