/* The report as GitHub-flavoured Markdown. Text from the stream never begins a line. */
#include "formats.h"
#include "introduction.h"
#include "layout.h"
#include "stream/shown_note.h"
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

/* Begins a list item with a column's title. */
static void add_term(struct buffer *out, const struct listing_column *column)
{
    buffer_add_string(out, "- **");
    add_literal(out, listing_title(column));
    buffer_add_string(out, ":** ");
}

static void write_cards(struct output *output, const struct listing *listing)
{
    struct buffer *out = &output->buffer;

    for (size_t row = 0; row < listing->line_count; row++) {
        buffer_add_string(out, row ? "\n---\n\n" : "");
        for (size_t i = 0; i < listing->column_count; i++) {
            struct text value = listing_cell_text(listing, &listing->lines[row], i);

            if (value.size || listing->columns[i].is_asked) {
                add_term(out, &listing->columns[i]);
                add_line(out, "", value.size ? value : TEXT("-"));
            }
        }
        output_drain(output);
    }
    if (listing->omitted_rows)
        buffer_printf(out, "\n(%zu more)\n", listing->omitted_rows);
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

static void write_table(struct output *output, const struct listing *listing)
{
    struct buffer *out = &output->buffer;
    struct layout layout;

    layout_init(&layout, listing);
    for (size_t i = 0; i < listing->column_count; i++)
        add_cell(out, buffer_text(&layout.slots[i].title), false);
    buffer_add_string(out, "|\n");
    for (size_t i = 0; i < listing->column_count; i++)
        buffer_add_string(out, listing_is_numeric(&listing->columns[i]) ? "| ---: " : "| --- ");
    buffer_add_string(out, "|\n");
    for (size_t row = 0; row < listing->line_count; row++) {
        const struct line *line = &listing->lines[row];

        for (size_t i = 0; i < listing->column_count; i++)
            add_cell(out, layout_cell(&layout, line, i), line->type == LINE_TOTAL);
        buffer_add_string(out, "|\n");
        output_drain(output);
    }
    layout_free(&layout);
}

static void write_listing(struct output *output, const struct listing *listing)
{
    struct buffer *out = &output->buffer;
    const char *opening = listing->table->schema.is_card ? "\nWhat they mean:\n\n" : "\n";

    add_line(out, "\n### ", buffer_text(&listing->title));
    buffer_add_char(out, '\n');
    if (listing->table->row_count == 0)
        buffer_add_string(out, "(no rows)\n");
    else if (listing->table->schema.is_card)
        write_cards(output, listing);
    else
        write_table(output, listing);
    for (size_t i = 0; i < listing->column_count; i++) {
        if (listing_help(listing, i).size) {
            buffer_add_string(out, opening);
            opening = "";
            add_term(out, &listing->columns[i]);
            add_line(out, "", listing_help(listing, i));
        }
    }
}

static void add_introduction(struct buffer *out, const struct source *source)
{
    struct buffer text = {0};
    struct list lines = {0};
    size_t place = 0;

    display_escape(&text, source->name);
    add_line(out, "## ", buffer_text(&text));
    introduction_add_lines(&lines, source);
    for (size_t i = 0; i < lines.count; i++)
        add_line(out, i ? "- " : "\n- ", text_of(lines.items[i]));
    for (const struct json *note; (note = source_next_note(source, &place));) {
        text.size = 0;
        note_add_text(&text, note);
        add_line(out,
                 note_is_warning(note) ? "\n> **Warning:** " : "\n> Note: ", buffer_text(&text));
    }
    list_free(&lines);
    buffer_free(&text);
}

void markdown_write_sources(struct output *output, const struct sources *sources)
{
    struct buffer *out = &output->buffer;

    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = &sources->items[i];

        buffer_add_string(out, i ? "\n" : "");
        add_introduction(out, source);
        for (size_t j = 0; j < source->listing_count; j++)
            write_listing(output, &source->listings[j]);
        if (source->only_events || source->tables.count == 0)
            add_line(out, "\n",
                     source->only_events ? TEXT(NEXT_STAGE_HINT) : TEXT(NOTHING_TO_SHOW));
    }
}
