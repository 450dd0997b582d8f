#include "listing.h"

#include "base/alloc.h"
#include "table/figure.h"
#include "text/display.h"
#include "text/quantity.h"

void listing_add_line(struct listing *listing, struct line line)
{
    ALLOC_GROW(listing->lines, listing->line_capacity, listing->line_count + 1);
    listing->lines[listing->line_count++] = line;
}

void listing_free(struct listing *listing)
{
    order_free(&listing->order);
    free(listing->columns);
    free(listing->lines);
    buffer_free(&listing->title);
    intern_free(&listing->branches);
}

struct cell listing_cell(const struct listing *listing, const struct line *line, size_t column)
{
    const struct listing_column *shown = &listing->columns[column];
    struct cell cell = {0};

    if (line->type == LINE_ROW)
        cell = stored_cell(listing->table, line->row, shown->index);
    else if (line->type != LINE_BRANCH)
        cell = line->type == LINE_REST ? shown->rest : shown->total;
    if (!shown->is_share)
        return cell;
    return cell_is_number(cell) && shown->whole != 0
               ? cell_of_real(cell_number(cell) / shown->whole)
               : (struct cell){0};
}

void listing_write_cell(struct buffer *out, const struct listing *listing, const struct line *line,
                        size_t column)
{
    const struct listing_column *shown = &listing->columns[column];
    struct cell cell = listing_cell(listing, line, column);

    if (column == 0 && line->type == LINE_TOTAL) {
        buffer_add_string(out, "Total");
    } else if (column == 0 && line->type == LINE_REST) {
        buffer_add_char(out, '(');
        quantity_write_count(out, (int64_t)listing->omitted_rows);
        buffer_add_string(out, " more)");
    } else if (shown->shows_tree && line->name.data) {
        display_name(out, line->name);
        if (line->folded)
            buffer_printf(out, " (+%zu)", line->folded);
    } else if (cell_is_text(cell)) {
        display_name(out, cell_text(cell));
    } else if (cell_is_number(cell) && shown->is_share) {
        quantity_write_share(out, cell.real);
    } else if (cell_is_number(cell)) {
        figure_write(out, cell, shown->spec, listing->settings->exact);
    }
}

void listing_write_name(struct buffer *out, const struct listing_column *column)
{
    buffer_add(out, column->spec->name);
    if (column->is_share)
        buffer_add_string(out, "_share");
}

void listing_write_title(struct buffer *out, const struct listing_column *column)
{
    display_escape(out, column->title.data ? column->title : column->spec->title);
    if (!column->title.data)
        buffer_add_string(out, " %");
}

bool listing_explains(const struct listing *listing, size_t column)
{
    const struct listing_column *shown = &listing->columns[column];

    return listing->settings->explain && listing->table->row_count && !shown->is_share &&
           shown->spec->help.size;
}
