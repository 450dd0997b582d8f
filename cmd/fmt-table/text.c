/* The report as text for a terminal. */
#include "columns.h"
#include "facts.h"
#include "formats.h"
#include "text/display.h"

static size_t widest_title(const struct view *view, bool only_explained)
{
    struct buffer title = {0};
    size_t widest = 0;

    for (size_t i = 0; i < view->column_count; i++) {
        title.size = 0;
        if (!only_explained || view_explains(view, i))
            view_write_title(&title, &view->columns[i]);
        widest = size_max(widest, display_width(buffer_text(&title)));
    }
    buffer_free(&title);
    return widest;
}

/* Begins a line with a column's title, and returns the indentation of what follows it. */
static size_t put_term(struct page *page, enum ink ink, const struct view_column *column,
                       size_t width)
{
    struct buffer title = {0};

    view_write_title(&title, column);
    page_skip(page, COLUMN_GAP);
    page_put(page, ink, buffer_text(&title));
    page_skip(page, width - display_width(buffer_text(&title)) + COLUMN_GAP);
    buffer_free(&title);
    return width + 2 * COLUMN_GAP;
}

static void write_cards(struct page *page, const struct view *view)
{
    size_t titles = widest_title(view, false);
    struct buffer value = {0};

    for (size_t row = 0; row < view->line_count; row++) {
        if (row > 0)
            page_end_line(page);
        for (size_t i = 0; i < view->column_count; i++) {
            value.size = 0;
            view_write_cell(&value, view, &view->lines[row], i);
            if (value.size == 0 && !view->columns[i].is_asked)
                continue;

            size_t indent = put_term(page, INK_PLAIN, &view->columns[i], titles);

            page_wrap(page, INK_PLAIN, value.size ? buffer_text(&value) : TEXT("-"), indent);
        }
    }
    if (view->omitted_rows) {
        value.size = 0;
        buffer_printf(&value, "(%zu more)", view->omitted_rows);
        page_paragraph(page, INK_FAINT, buffer_text(&value));
    }
    buffer_free(&value);
}

/* `layout` is NULL where every column is shown. */
static void write_explanations(struct page *page, const struct view *view,
                               const struct layout *layout)
{
    size_t titles = widest_title(view, true);
    struct buffer help = {0};
    bool is_first = true;

    for (size_t i = 0; i < view->column_count; i++) {
        if (!view_explains(view, i) || (layout && !layout->slots[i].shown))
            continue;
        if (is_first)
            page_end_line(page);
        is_first = false;
        help.size = 0;
        display_escape(&help, view->columns[i].spec->help);

        size_t indent = put_term(page, INK_FAINT, &view->columns[i], titles);

        page_wrap(page, INK_FAINT, buffer_text(&help), indent);
    }
    buffer_free(&help);
}

/* Says what the reader did not ask to lose, and how to get it back. */
static void write_hints(struct page *page, const struct view *view, const struct layout *layout)
{
    struct buffer hint = {0};

    for (size_t i = 0; layout && i < view->column_count; i++) {
        if (!layout->slots[i].shown) {
            buffer_add_string(&hint, hint.size ? ", " : "--wide adds ");
            view_write_title(&hint, &view->columns[i]);
        }
    }
    if (view->omitted_rows && page->settings->top_is_implied)
        buffer_printf(&hint, "%s--top 0 shows all rows", hint.size ? "; " : "");
    if (hint.size)
        page_paragraph(page, INK_FAINT, buffer_text(&hint));
    buffer_free(&hint);
}

static void write_view(struct page *page, const struct view *view)
{
    struct grid grid;

    page_end_line(page);
    page_paragraph(page, INK_BOLD, buffer_text(&view->title));
    if (view->sheet->row_count == 0) {
        page_paragraph(page, INK_FAINT, TEXT("(no rows)"));
    } else if (view->sheet->schema.is_card) {
        write_cards(page, view);
        write_hints(page, view, NULL);
        write_explanations(page, view, NULL);
    } else {
        grid_init(&grid, view);
        columns_write(page, &grid);
        write_hints(page, view, &grid.layout);
        write_explanations(page, view, &grid.layout);
        grid_free(&grid);
    }
}

static void write_note(struct page *page, const struct note *note)
{
    struct text mark = note->is_warning ? TEXT("Warning:") : TEXT("Note:");
    struct buffer text = {0};

    display_escape(&text, note->text);
    page_put(page, note->is_warning ? INK_WARNING : INK_PLAIN, mark);
    page_skip(page, 1);
    page_wrap(page, INK_PLAIN, buffer_text(&text), mark.size + 1);
    buffer_free(&text);
}

/* Paths are never wrapped, so that they can be copied. */
static void write_introduction(struct page *page, const struct source *source)
{
    struct buffer text = {0};
    struct text line;

    display_escape(&text, source->name);
    page_line(page, INK_BOLD, buffer_text(&text));
    text.size = 0;
    facts_write(&text, source);
    for (struct text facts = buffer_text(&text); facts_take_line(&facts, &line);)
        page_line(page, INK_PLAIN, line);
    for (size_t i = 0; i < source->note_count; i++)
        write_note(page, &source->notes[i]);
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

void text_write_report(struct output *output, const struct report *report,
                       const struct settings *settings)
{
    struct page page = {output, settings};

    for (size_t i = 0; i < report->source_count; i++) {
        const struct source *source = &report->sources[i];

        if (i > 0)
            page_end_line(&page);
        write_introduction(&page, source);
        for (size_t j = 0; j < source->view_count; j++)
            write_view(&page, &source->views[j]);
        name_detail_tables(&page, source);
        if (source->only_events || source->tables.count == 0) {
            page_end_line(&page);
            page_paragraph(&page, INK_PLAIN,
                           source->only_events ? TEXT(NEXT_STAGE_HINT) : TEXT(NOTHING_TO_SHOW));
        }
    }
}
