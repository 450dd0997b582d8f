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

struct text listing_cell_text(const struct listing *listing, const struct line *line, size_t column)
{
    static struct buffer text;
    const struct listing_column *shown = &listing->columns[column];
    struct cell cell = listing_cell(listing, line, column);

    text.size = 0;
    if (column == 0 && line->type == LINE_TOTAL) {
        buffer_add_string(&text, "Total");
    } else if (column == 0 && line->type == LINE_REST) {
        buffer_add_char(&text, '(');
        quantity_write_count(&text, (int64_t)listing->omitted_rows);
        buffer_add_string(&text, " more)");
    } else if (shown->shows_tree && line->name.data) {
        display_name(&text, line->name);
        if (line->folded)
            buffer_printf(&text, " (+%zu)", line->folded);
    } else if (cell_is_text(cell)) {
        display_name(&text, cell_text(cell));
    } else if (cell_is_number(cell) && shown->is_share) {
        quantity_write_share(&text, cell.real);
    } else if (cell_is_number(cell)) {
        figure_write(&text, cell, shown->spec, settings.exact);
    }
    return buffer_text(&text);
}

struct text listing_name(const struct listing_column *column)
{
    static struct buffer name;

    name.size = 0;
    buffer_add(&name, column->spec->name);
    buffer_add_string(&name, column->is_share ? "_share" : "");
    return buffer_text(&name);
}

struct text listing_title(const struct listing_column *column)
{
    static struct buffer title;

    title.size = 0;
    display_escape(&title, column->title.data ? column->title : column->spec->title);
    buffer_add_string(&title, column->title.data ? "" : " %");
    return buffer_text(&title);
}

struct text listing_help(const struct listing *listing, size_t column)
{
    static struct buffer help;

    help.size = 0;
    if (settings.explain && listing->table->row_count && !listing->columns[column].is_share)
        display_escape(&help, listing->columns[column].spec->help);
    return buffer_text(&help);
}
