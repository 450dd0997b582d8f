/* Writes rows of RFC 4180 CSV that are safe to open in a spreadsheet. */
#ifndef TABLE_CSV_H
#define TABLE_CSV_H

#include "table/cell.h"

/* Set the first two members, and leave the rest zero. Drain `out` only between rows. */
struct csv_writer {
    struct buffer *out;
    const char *line_end;
    size_t fields, row_start;
};

/* Begins a field, and returns the buffer to which the caller adds a number. */
struct buffer *csv_add_field(struct csv_writer *csv);

/*
 * Text is quoted if need be. It gets an apostrophe in front if it could pass for a formula, and its
 * controls other than newline and tab are escaped.
 */
void csv_add_cell(struct csv_writer *csv, struct cell cell);

void csv_end_row(struct csv_writer *csv);

#endif
