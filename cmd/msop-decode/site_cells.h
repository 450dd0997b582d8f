/* Cells that the tables of the source and stall pages have in common. */
#ifndef MSOP_DECODE_SITE_CELLS_H
#define MSOP_DECODE_SITE_CELLS_H

#include "code.h"

/* Each leaves the cell absent if there is nothing to say. */
void cell_share(struct table *table, size_t column, double share);
void cell_place(struct table *table, size_t column, const struct site *site); /* "add.cpp:20" */

/* The path, and in the next column the line. */
void cell_file_and_line(struct table *table, size_t column, const struct site *site);

void cell_address(struct table *table, size_t column, uint64_t address);
void cell_truth(struct table *table, size_t column, bool truth);

#endif
