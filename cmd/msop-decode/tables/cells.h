/* The profiler's figures as cells. One is absent if there is nothing to say. */
#ifndef MSOP_DECODE_CELLS_H
#define MSOP_DECODE_CELLS_H

#include "../read/values.h"
#include "table/row_writer.h"

struct cell rows_address(struct rows *rows, uint64_t address);
struct cell cell_of_number(double number); /* to eight decimals */
struct cell cell_of_share(double share);   /* to seven digits */

#endif
