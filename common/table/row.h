/* Typed access to a row, by the names of its columns. The row is a record, or lies in a table. */
#ifndef TABLE_ROW_H
#define TABLE_ROW_H

#include <math.h>

#include "table/stored.h"

struct row {
    const struct stored_table *table;
    size_t index;
    const struct json *json;
    struct buffer *scratch;
};

/* A text of such a row lasts until the next one is asked for. Any other record serves too. */
static inline struct row row_of_record(const struct record *record, struct buffer *scratch)
{
    return (struct row){.json = record_json(record), .scratch = scratch};
}

/* A table that is NULL has no rows, and in a row that does not exist every cell is absent. */
static inline struct row row_at(const struct stored_table *table, size_t index)
{
    return (struct row){table, index};
}

static inline bool row_exists(struct row row)
{
    return row.json || (row.table && row.index < row.table->row_count);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument. */
#define EACH_ROW(each, table)                                                                      \
    for (struct row each = row_at(table, 0); row_exists(each); (each).index++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline struct cell row_cell(struct row row, const char *column)
{
    const struct json *value = json_member(row.json, column);

    if (row.table)
        return stored_cell(row.table, row.index, schema_find(&row.table->schema, text_of(column)));
    return value ? cell_read(value, false, row.scratch) : (struct cell){0};
}

static inline bool row_has(struct row row, const char *column)
{
    return row_cell(row, column).type != CELL_ABSENT;
}

static inline int64_t row_int(struct row row, const char *column, int64_t otherwise)
{
    struct cell cell = row_cell(row, column);

    return cell.type == CELL_INT ? cell.integer : otherwise;
}

/* NAN unless it is a number. */
static inline double row_real(struct row row, const char *column)
{
    struct cell cell = row_cell(row, column);

    return cell_is_number(cell) ? cell_number(cell) : (double)NAN;
}

/* "" unless it is text. */
static inline struct text row_text(struct row row, const char *column)
{
    return cell_text(row_cell(row, column));
}

/* Whether the cell is this text, or a word of JSON such as "true". */
static inline bool row_is(struct row row, const char *column, const char *text)
{
    return text_is(row_text(row, column), text);
}

#endif
