/*
 * A CSV file, held in memory. It may be as msOpProf wrote it, with a comma after each line, or as a
 * spreadsheet saved it again: a byte order mark, CRLF, quotes, blank rows, semicolons or tabs, and
 * decimal commas. Thousands separators are refused, since 1,800 could be either.
 */
#ifndef MSOP_DECODE_CSV_H
#define MSOP_DECODE_CSV_H

#include "base/buffer.h"

#define NO_SUCH_COLUMN SIZE_MAX

enum { CSV_LIMIT = 256 << 20, CSV_COLUMN_LIMIT = 900, CSV_CELL_LIMIT = 20000000 };

struct csv {
    size_t column_count, row_count;
    struct text *cells; /* the header, then the rows */
    size_t capacity;
    struct buffer text;
};

/* Dies, with the line, on a row that has more fields than the header, or on a cut one. */
void csv_read(struct csv *csv, const char *path);
void csv_free(struct csv *csv);

static inline struct text csv_header(const struct csv *csv, size_t column)
{
    return csv->cells[column];
}

/* By name, in any letter case; or NO_SUCH_COLUMN. Releases differ in their order. */
size_t csv_column(const struct csv *csv, const char *name);

/* "" for NO_SUCH_COLUMN. */
static inline struct text csv_cell(const struct csv *csv, size_t row, size_t column)
{
    return column == NO_SUCH_COLUMN ? TEXT("") : csv->cells[(row + 1) * csv->column_count + column];
}

#endif
