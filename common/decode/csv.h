/*
 * A profiler's CSV file, held in memory. Each line may end in a comma. A spreadsheet may have saved
 * it again, with a byte order mark, CRLF, quotes, blank rows, semicolons or tabs, and decimal
 * commas. Thousands separators are refused, since 1,800 could be a decimal too.
 */
#ifndef DECODE_CSV_H
#define DECODE_CSV_H

#include "base/buffer.h"

#define NO_SUCH_COLUMN SIZE_MAX

enum { CSV_LIMIT = 256 << 20, CSV_COLUMN_LIMIT = 900, CSV_CELL_LIMIT = 20000000 };

struct csv {
    size_t column_count, row_count;
    struct text *cells; /* the header, then the rows */
    size_t capacity;
    struct buffer text;
};

/*
 * Dies, with the line, on a row that does not fit the header. The exception is a file whose first
 * heading is `unquoted`, which may be NULL: surplus fields are then part of the row's first cell.
 */
void csv_read(struct csv *csv, const char *path, const char *unquoted);
void csv_free(struct csv *csv);

static inline struct text csv_header(const struct csv *csv, size_t column)
{
    return csv->cells[column];
}

/* By name, in any letter case; or NO_SUCH_COLUMN. */
size_t csv_column(const struct csv *csv, const char *name);

/* "" for NO_SUCH_COLUMN. */
static inline struct text csv_cell(const struct csv *csv, size_t row, size_t column)
{
    return column == NO_SUCH_COLUMN ? TEXT("") : csv->cells[(row + 1) * csv->column_count + column];
}

#endif
