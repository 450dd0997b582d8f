/* A view's cells as they are to appear, in text or Markdown: laid out, indented and shortened. */
#ifndef GRID_H
#define GRID_H

#include "labels.h"
#include "layout.h"

struct grid {
    struct layout layout;
    struct labels *labels; /* for each column */
    struct buffer whole, shown;
};

void grid_init(struct grid *grid, const struct view *view);
void grid_free(struct grid *grid);

/* No wider than its slot, and valid until the next call. Only indentation begins with a space. */
struct text grid_cell(struct grid *grid, const struct line *line, size_t column);

#endif
