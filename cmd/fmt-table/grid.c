#include "grid.h"

#include "base/alloc.h"
#include "text/display.h"

/* Indentation stops where it would leave no room for the name, and the depth is written instead. */
static void write_indent(struct buffer *out, size_t depth, const struct slot *slot)
{
    size_t indent = TREE_INDENT * depth, limit = slot->width * 2 / 5;
    char mark[NUMBER_SIZE];

    if (indent <= limit || slot->cell_width <= slot->width) {
        display_repeat(out, " ", indent);
        return;
    }

    size_t size = number_format_int(mark, (int64_t)depth);

    display_repeat(out, " ", limit > size ? limit - size : 0);
    buffer_add_bytes(out, mark, size);
    buffer_add_string(out, "› ");
}

/* Puts the cell in `whole` and its indentation in `shown`, and returns the room that is left. */
static size_t prepare(struct grid *grid, const struct line *line, size_t column)
{
    const struct listing *listing = grid->layout.listing;
    const struct slot *slot = &grid->layout.slots[column];

    grid->whole.size = grid->shown.size = 0;
    listing_write_cell(&grid->whole, listing, line, column);
    if (listing->columns[column].shows_tree)
        write_indent(&grid->shown, line->depth, slot);

    size_t indent = display_width(buffer_text(&grid->shown));

    return slot->width > indent ? slot->width - indent : 0;
}

static void shorten_column(struct grid *grid, size_t column)
{
    const struct listing *listing = grid->layout.listing;
    size_t end = size_min(grid->first_line + GRID_BATCH, listing->line_count);

    short_names_free(&grid->labels[column]);
    grid->labels[column] = (struct short_names){0};
    for (size_t i = grid->first_line; i < end; i++) {
        size_t room = prepare(grid, &listing->lines[i], column);

        short_names_add(&grid->labels[column], buffer_text(&grid->whole), room);
    }
    short_names_shorten(&grid->labels[column]);
}

static void shorten_batch(struct grid *grid, size_t first_line)
{
    grid->first_line = first_line;
    for (size_t i = 0; i < grid->layout.listing->column_count; i++) {
        const struct slot *slot = &grid->layout.slots[i];

        if (slot->shown && slot->cell_width > slot->width)
            shorten_column(grid, i);
    }
}

void grid_init(struct grid *grid, const struct listing *listing)
{
    *grid = (struct grid){.labels = alloc_zeroed(listing->column_count, sizeof *grid->labels)};
    layout_init(&grid->layout, listing);
    shorten_batch(grid, 0);
}

void grid_free(struct grid *grid)
{
    for (size_t i = 0; i < grid->layout.listing->column_count; i++)
        short_names_free(&grid->labels[i]);
    free(grid->labels);
    layout_free(&grid->layout);
    buffer_free(&grid->whole);
    buffer_free(&grid->shown);
}

struct text grid_cell(struct grid *grid, const struct line *line, size_t column)
{
    size_t index = (size_t)(line - grid->layout.listing->lines);

    if (index - index % GRID_BATCH != grid->first_line)
        shorten_batch(grid, index - index % GRID_BATCH);

    size_t room = prepare(grid, line, column);

    buffer_add(&grid->shown,
               short_names_get(&grid->labels[column], buffer_text(&grid->whole), room));
    return buffer_text(&grid->shown);
}
