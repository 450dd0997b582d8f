/* Writes a view as aligned columns of text. */
#ifndef COLUMNS_H
#define COLUMNS_H

#include "grid.h"
#include "page.h"

void columns_write(struct page *page, struct grid *grid);

#endif
