/* A table of the stream, held in memory with its rows. See profpipe-stream(5). */
#ifndef SHEET_H
#define SHEET_H

#include "store.h"
#include "stream/reader.h"

#define NO_COLUMN SIZE_MAX

/* Rows may bring columns of their own, and memory grows with rows times columns. */
enum { COLUMN_LIMIT = 1000 };

enum merge { MERGE_NONE, MERGE_SUM, MERGE_MIN, MERGE_MAX, MERGE_RATIO };

extern const char *const merge_names[];

struct sheet_column {
    struct text name, title, help, unit, of[2];
    enum merge merge;
    bool key, share, overlaps, detail;
    bool has_numbers, has_nonzero, has_reals, has_text; /* in some row */
    packed_cell *cells; /* by row; those beyond its capacity are absent */
    size_t cell_capacity;
};

struct sheet {
    struct text id, title;
    bool is_card, detail;
    size_t top;  /* the rows that a person needs to see; 0 for all */
    size_t tree; /* a column, or NO_COLUMN */
    struct text *sort;
    size_t sort_count;

    struct sheet_column *columns;
    size_t column_count, column_capacity;
    size_t row_count;

    struct intern names; /* of the columns, which have the same numbers */
    struct store *store;
    struct buffer scratch;
    struct arena memory;
};

/* `header` is its `table` record, or NULL if it has none. The reader is for messages. */
struct sheet *sheet_new(struct text id, const struct json *header, const struct reader *reader,
                        struct store *store);
void sheet_free(struct sheet *sheet);

/* Adds a `row` or an event. Each field that is new to the sheet becomes a column. */
void sheet_add_record(struct sheet *sheet, const struct record *record,
                      const struct reader *reader);

/* Adds a row with a cell for each column. */
void sheet_add_cells(struct sheet *sheet, const struct cell *cells);

/* The column's number, or NO_COLUMN. */
size_t sheet_find(const struct sheet *sheet, struct text name);

/* Absent for NO_COLUMN. The store must be sealed. */
static inline struct cell sheet_cell(const struct sheet *sheet, size_t row, size_t column)
{
    if (column == NO_COLUMN || row >= sheet->columns[column].cell_capacity)
        return (struct cell){0};
    return store_unpack(sheet->store, sheet->columns[column].cells[row]);
}

static inline bool column_is_measured(const struct sheet_column *column)
{
    return column->unit.size || column->merge != MERGE_NONE;
}

static inline bool column_is_numeric(const struct sheet_column *column)
{
    return column_is_measured(column) || (column->has_numbers && !column->has_text);
}

/* The rows combined by the column's `merge`, less those that `skipped` marks unless it is NULL. */
struct cell sheet_merge(const struct sheet *sheet, size_t column, const bool *skipped);

#endif
