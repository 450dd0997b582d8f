/* Numbers as people read them: four significant digits, and a unit that suits the size. */
#ifndef QUANTITY_H
#define QUANTITY_H

#include "sheet.h"

/* A number of that column. A unit, where there is one, follows the first space. */
void quantity_write(struct buffer *out, struct cell number, const struct sheet_column *column,
                    bool exact);

void quantity_write_count(struct buffer *out, int64_t count); /* 1,234,567 */
void quantity_write_time(struct buffer *out, double nanos);   /* 1.235 ms */
void quantity_write_size(struct buffer *out, double bytes);   /* 1.177 MiB */
void quantity_write_share(struct buffer *out, double share);  /* 12.3% */

#endif
