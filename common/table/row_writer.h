/*
 * Writes a table whose first row declares its columns, so that a column stands beside its value:
 *
 *     struct rows rows = {writer, {"blocks", "Blocks", .top = 10}};
 *     for each row:
 *         PUT(&rows, cell_of_int(id), "block", "Block", .key = true); ...
 *         rows_next(&rows);
 *     rows_finish(&rows);
 *
 * Every row puts the same columns in the same order. A table without rows is left out, unless cells
 * were put all the same: those declare its columns.
 */
#ifndef TABLE_ROW_WRITER_H
#define TABLE_ROW_WRITER_H

#include "table/cell.h"
#include "table/write.h"

/* Set the first two members, and leave the rest zero. */
struct rows {
    struct writer *writer;
    struct table_spec spec; /* without columns */
    struct buffer text;     /* for the caller to spell a cell in; each PUT empties it */
    size_t count;           /* of rows written */

    struct table table;
    struct column *columns;
    struct cell *first_cells; /* their texts lie in the arena */
    size_t place, column_capacity, cell_capacity;
    struct arena arena;
};

/* Sets the next cell of the row. The members of its `struct column` follow the cell. */
#define PUT(rows, cell, ...) rows_put(rows, cell, &(const struct column){__VA_ARGS__})
void rows_put(struct rows *rows, struct cell cell, const struct column *column);

/* Writes the `table` record, if that has not been done. The functions below call it. */
void rows_declare(struct rows *rows);

/* Both end the row. The second does not write it. */
void rows_next(struct rows *rows);
void rows_drop(struct rows *rows);

void rows_finish(struct rows *rows);

/* Spells a cell in `text`. */
struct cell rows_printf(struct rows *rows, const char *format, ...) PRINTF_LIKE(2);

#endif
