/* Numbers as people read them: four significant digits, and a unit that suits the size. */
#ifndef TEXT_QUANTITY_H
#define TEXT_QUANTITY_H

#include <stdint.h>

#include "base/buffer.h"

void quantity_write_count(struct buffer *out, int64_t count); /* 1,234,567 */
void quantity_write_real(struct buffer *out, double value);   /* 12.35 */
void quantity_write_time(struct buffer *out, double nanos);   /* 1.235 ms */
void quantity_write_size(struct buffer *out, double bytes);   /* 1.177 MiB */
void quantity_write_share(struct buffer *out, double share);  /* 12.3% */

#endif
