/* Cells that several tables have. Each function leaves its cell absent if there is nothing to say.
 */
#ifndef MSOP_DECODE_CELLS_H
#define MSOP_DECODE_CELLS_H

#include "../read/code.h"
#include "../read/values.h"

void put_number(struct table *table, size_t column, double number); /* to eight decimals */
void put_share(struct table *table, size_t column, double share);   /* to seven digits */
void put_string(struct table *table, size_t column, const char *string);
void put_address(struct table *table, size_t column, uint64_t address);
void put_place(struct table *table, size_t column, const struct site *site); /* "add.cpp:20" */

/* The path, and in the next column the line. */
void put_file_and_line(struct table *table, size_t column, const struct site *site);

#endif
