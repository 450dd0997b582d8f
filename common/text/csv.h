/* Cells of RFC 4180 CSV that are safe to open in a spreadsheet. */
#ifndef TEXT_CSV_H
#define TEXT_CSV_H

#include "base/buffer.h"

/*
 * Appends one cell, quoted if need be. Text that could pass for a formula gets an apostrophe in
 * front, and controls other than newline and tab are escaped. `scratch` is overwritten.
 */
void csv_add_text(struct buffer *out, struct text text, struct buffer *scratch);

#endif
