/* The report as text for a terminal. */
#include "aligned.h"
#include "formats.h"
#include "introduction.h"
#include "stream/shown_note.h"
#include "text/display.h"

static size_t widest_title(const struct listing *listing, bool only_explained)
{
    struct buffer title = {0};
    size_t widest = 0;

    for (size_t i = 0; i < listing->column_count; i++) {
        title.size = 0;
        if (!only_explained || listing_explains(listing, i))
            listing_write_title(&title, &listing->columns[i]);
        widest = size_max(widest, display_width(buffer_text(&title)));
    }
    buffer_free(&title);
    return widest;
}

/* Begins a line with a column's title, and returns the indentation of what follows it. */
static size_t put_term(struct page *page, enum ink ink, const struct listing_column *column,
                       size_t width)
{
    struct buffer title = {0};

    listing_write_title(&title, column);
    page_skip(page, COLUMN_GAP);
    page_put(page, ink, buffer_text(&title));
    page_skip(page, width - display_width(buffer_text(&title)) + COLUMN_GAP);
    buffer_free(&title);
    return width + 2 * COLUMN_GAP;
}

static void write_cards(struct page *page, const struct listing *listing)
{
    size_t titles = widest_title(listing, false);
    struct buffer value = {0};

    for (size_t row = 0; row < listing->line_count; row++) {
        if (row > 0)
            page_end_line(page);
        for (size_t i = 0; i < listing->column_count; i++) {
            value.size = 0;
            listing_write_cell(&value, listing, &listing->lines[row], i);
            if (value.size == 0 && !listing->columns[i].is_asked)
                continue;

            size_t indent = put_term(page, INK_PLAIN, &listing->columns[i], titles);

            page_wrap(page, INK_PLAIN, value.size ? buffer_text(&value) : TEXT("-"), indent);
        }
    }
    if (listing->omitted_rows) {
        value.size = 0;
        buffer_printf(&value, "(%zu more)", listing->omitted_rows);
        page_paragraph(page, INK_FAINT, buffer_text(&value));
    }
    buffer_free(&value);
}

/* `layout` is NULL where every column is shown. */
static void write_explanations(struct page *page, const struct listing *listing,
                               const struct layout *layout)
{
    size_t titles = widest_title(listing, true);
    struct buffer help = {0};
    bool is_first = true;

    for (size_t i = 0; i < listing->column_count; i++) {
        if (!listing_explains(listing, i) || (layout && !layout->slots[i].shown))
            continue;
        if (is_first)
            page_end_line(page);
        is_first = false;
        help.size = 0;
        display_escape(&help, listing->columns[i].spec->help);

        size_t indent = put_term(page, INK_FAINT, &listing->columns[i], titles);

        page_wrap(page, INK_FAINT, buffer_text(&help), indent);
    }
    buffer_free(&help);
}

/* Names the columns and rows that were left out, and the option that shows them. */
static void write_hints(struct page *page, const struct listing *listing,
                        const struct layout *layout)
{
    struct buffer hint = {0};

    for (size_t i = 0; layout && i < listing->column_count; i++) {
        if (!layout->slots[i].shown) {
            buffer_add_string(&hint, hint.size ? ", " : "--wide adds ");
            listing_write_title(&hint, &listing->columns[i]);
        }
    }
    if (listing->omitted_rows && page->settings->top_is_implied)
        buffer_printf(&hint, "%s--top 0 shows all rows", hint.size ? "; " : "");
    if (hint.size)
        page_paragraph(page, INK_FAINT, buffer_text(&hint));
    buffer_free(&hint);
}

static void write_listing(struct page *page, const struct listing *listing)
{
    struct grid grid;

    page_end_line(page);
    page_paragraph(page, INK_BOLD, buffer_text(&listing->title));
    if (listing->table->row_count == 0) {
        page_paragraph(page, INK_FAINT, TEXT("(no rows)"));
    } else if (listing->table->schema.is_card) {
        write_cards(page, listing);
        write_hints(page, listing, NULL);
        write_explanations(page, listing, NULL);
    } else {
        grid_init(&grid, listing);
        aligned_write(page, &grid);
        write_hints(page, listing, &grid.layout);
        write_explanations(page, listing, &grid.layout);
        grid_free(&grid);
    }
}

static void write_note(struct page *page, const struct json *note)
{
    struct text mark = note_is_warning(note) ? TEXT("Warning:") : TEXT("Note:");
    struct buffer text = {0};

    note_add_text(&text, note);
    page_put(page, note_is_warning(note) ? INK_WARNING : INK_PLAIN, mark);
    page_skip(page, 1);
    page_wrap(page, INK_PLAIN, buffer_text(&text), mark.size + 1);
    buffer_free(&text);
}

/* Paths are never wrapped, so that they can be copied. */
static void write_introduction(struct page *page, const struct source *source)
{
    struct buffer text = {0};
    struct text line;
    size_t place = 0;

    display_escape(&text, source->name);
    page_line(page, INK_BOLD, buffer_text(&text));
    text.size = 0;
    introduction_write(&text, source);
    for (struct text lines = buffer_text(&text); introduction_take_line(&lines, &line);)
        page_line(page, INK_PLAIN, line);
    for (const struct json *note; (note = source_next_note(source, &place));)
        write_note(page, note);
    buffer_free(&text);
}

static void name_detail_tables(struct page *page, const struct source *source)
{
    struct buffer ids = {0};

    for (size_t i = 0; i < source->tables.count && page->settings->tables.count == 0; i++) {
        if (source->tables.tables[i]->schema.detail) {
            buffer_add_string(&ids, ids.size ? ", " : "--table shows more: ");
            display_escape(&ids, source->tables.tables[i]->schema.id);
        }
    }
    if (ids.size) {
        page_end_line(page);
        page_paragraph(page, INK_FAINT, buffer_text(&ids));
    }
    buffer_free(&ids);
}

void text_write_sources(struct output *output, const struct sources *sources,
                        const struct settings *settings)
{
    struct page page = {output, settings};

    for (size_t i = 0; i < sources->count; i++) {
        const struct source *source = &sources->items[i];

        if (i > 0)
            page_end_line(&page);
        write_introduction(&page, source);
        for (size_t j = 0; j < source->listing_count; j++)
            write_listing(&page, &source->listings[j]);
        name_detail_tables(&page, source);
        if (source->only_events || source->tables.count == 0) {
            page_end_line(&page);
            page_paragraph(&page, INK_PLAIN,
                           source->only_events ? TEXT(NEXT_STAGE_HINT) : TEXT(NOTHING_TO_SHOW));
        }
    }
}
