#include "aligned.h"

#include <math.h>

#include "base/alloc.h"
#include "text/display.h"

struct printer {
    struct layout *layout;
    const struct listing *listing;
    size_t *widths;       /* of the columns; shortened names may need less than the layout allows */
    double largest_share; /* fills a bar */
};

static struct buffer scratch;

static double share_on(const struct printer *printer, const struct line *line)
{
    double share = fabs(cell_number(listing_cell(printer->listing, line, printer->layout->bar)));

    return line->type == LINE_ROW && isfinite(share) ? share : 0;
}

static size_t final_width(struct layout *layout, size_t column)
{
    const struct listing *listing = layout->listing;
    const struct slot *slot = &layout->slots[column];
    size_t widest = 0;

    if (!slot->shown || slot->cell_width <= slot->width || listing->line_count > LAYOUT_BATCH)
        return slot->width;
    for (size_t i = 0; i < listing->line_count + COUNT_OF(slot->heading); i++) {
        size_t width =
            display_width(i < listing->line_count ? layout_cell(layout, &listing->lines[i], column)
                                                  : slot->heading[i - listing->line_count]);

        widest = size_max(width, widest);
    }
    return widest;
}

/* `after` is the space to leave on the right of what is aligned to the right. */
static void put_aligned(struct printer *printer, size_t column, enum ink ink, struct text text,
                        size_t after)
{
    size_t width = display_width(text), room = printer->widths[column];
    size_t spare = room > width ? room - width : 0;

    if (after > spare || !listing_is_numeric(&printer->listing->columns[column]))
        after = spare;
    page_skip((column ? COLUMN_GAP : 0) + spare - after);
    page_put(ink, text);
    page_skip(after);
}

static void put_bar(struct printer *printer, const struct line *line)
{
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    double share = share_on(printer, line);
    size_t length = share > 0 ? (size_t)lround(share / printer->largest_share * BAR_WIDTH * 8) : 0;

    scratch.size = 0;
    display_repeat(&scratch, "█", length / 8);
    buffer_add_string(&scratch, eighths[length % 8]);
    page_skip(1);
    page_put(INK_BAR, buffer_text(&scratch));
    page_skip(BAR_WIDTH - (length + 7) / 8);
}

static void put_cell(struct printer *printer, const struct line *line, size_t column)
{
    struct cell cell = listing_cell(printer->listing, line, column);
    struct text text = layout_cell(printer->layout, line, column);
    size_t after = printer->layout->slots[column].unit_width;
    bool is_nothing = listing_is_numeric(&printer->listing->columns[column]) &&
                      !cell_is_text(cell) && cell_number(cell) == 0;
    enum ink ink = line->type == LINE_TOTAL               ? INK_BOLD
                   : line->type != LINE_ROW || is_nothing ? INK_FAINT
                                                          : INK_PLAIN;

    if (is_nothing && text.size == 0 && line->type == LINE_ROW)
        text = TEXT("-");
    else if (cell_is_number(cell))
        after -= after ? layout_unit_width(text) : 0;
    put_aligned(printer, column, ink, text, after);
}

static void write_line(struct printer *printer, const struct line *line)
{
    const struct layout *layout = printer->layout;

    for (size_t i = 0; i < printer->listing->column_count; i++) {
        if (layout->slots[i].shown)
            put_cell(printer, line, i);
        if (i == layout->bar)
            put_bar(printer, line);
    }
    page_end_line();
}

static void write_heading(struct printer *printer, size_t level)
{
    const struct layout *layout = printer->layout;
    bool is_blank = true;

    for (size_t i = 0; i < printer->listing->column_count; i++)
        is_blank &= !layout->slots[i].shown || layout->slots[i].heading[level].size == 0;
    if (is_blank)
        return;
    for (size_t i = 0; i < printer->listing->column_count; i++) {
        if (layout->slots[i].shown)
            put_aligned(printer, i, INK_PLAIN, layout->slots[i].heading[level], 0);
        if (i == layout->bar)
            page_skip(1 + BAR_WIDTH);
    }
    page_end_line();
}

static void write_rule(struct printer *printer)
{
    const struct layout *layout = printer->layout;
    size_t width = layout->bar == NO_COLUMN ? 0 : 1 + BAR_WIDTH;

    for (size_t i = 0; i < printer->listing->column_count; i++)
        if (layout->slots[i].shown)
            width += printer->widths[i] + (i ? COLUMN_GAP : 0);
    scratch.size = 0;
    display_repeat(&scratch, "─", width);
    page_put(INK_FAINT, buffer_text(&scratch));
    page_end_line();
}

void aligned_write(struct layout *layout)
{
    const struct listing *listing = layout->listing;
    struct printer printer = {layout, listing, alloc_zeroed(listing->column_count, sizeof(size_t))};

    for (size_t i = 0; i < listing->column_count; i++)
        printer.widths[i] = final_width(layout, i);
    for (size_t i = 0; i < listing->line_count && layout->bar != NO_COLUMN; i++)
        printer.largest_share = fmax(printer.largest_share, share_on(&printer, &listing->lines[i]));
    write_heading(&printer, 0);
    write_heading(&printer, 1);
    write_rule(&printer);
    for (size_t i = 0; i < listing->line_count; i++) {
        if (listing->lines[i].type == LINE_TOTAL)
            write_rule(&printer);
        write_line(&printer, &listing->lines[i]);
    }
    free(printer.widths);
}
