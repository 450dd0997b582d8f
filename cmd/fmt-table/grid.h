/* A listing's cells for text or Markdown: laid out, indented and shortened. */
#ifndef GRID_H
#define GRID_H

#include "layout.h"
#include "short_names.h"

/* Names are shortened, and told apart, among this many lines at a time, which bounds the memory. */
enum { GRID_BATCH = 50000 };

struct grid {
    struct layout layout;
    struct short_names *labels; /* for each column */
    size_t first_line;          /* of the batch that they are for */
    struct buffer whole, shown;
};

void grid_init(struct grid *grid, const struct listing *listing);
void grid_free(struct grid *grid);

/*
 * No wider than its slot, and valid until the next call. Only indentation begins with a space. Ask
 * for the listing's lines in order.
 */
struct text grid_cell(struct grid *grid, const struct line *line, size_t column);

#endif
