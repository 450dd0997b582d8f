/* Tables that are read whole and held in memory, about four bytes to a cell. */
#ifndef TABLE_STORED_H
#define TABLE_STORED_H

#include "table/cell_packing.h"
#include "table/schema.h"

struct stored_table {
    struct schema schema;
    size_t row_count;
    struct stored_column {
        packed_cell *cells; /* by row; those beyond its capacity are absent */
        size_t capacity;
    } * stored;
    size_t stored_capacity;
    struct store *store;
};

/*
 * The tables of one source, in their order. Set `store`, and leave the rest zero. Cells can be read
 * once the store is sealed.
 */
struct table_set {
    struct store *store;
    struct stored_table **tables;
    size_t count, capacity;
    struct intern ids;
    struct stored_table **latest; /* by id */
    size_t latest_capacity;
};

/* Adds an empty table. `header` is as for schema_read(). */
struct stored_table *table_set_start(struct table_set *set, struct text id,
                                     const struct json *header, const struct reader *reader);

/* Takes a `table` or a `row`, and returns its table. A row that has lost its table starts one. */
struct stored_table *table_set_add(struct table_set *set, const struct record *record,
                                   const struct reader *reader);

/* The latest table with this id, or NULL. */
const struct stored_table *table_set_find(const struct table_set *set, const char *id);

void table_set_free(struct table_set *set);

/* Adds a `row` or an event. Each field that is new to the table becomes a column. */
void stored_add_record(struct stored_table *table, const struct record *record,
                       const struct reader *reader);

/* Adds a row with a cell for each column. */
void stored_add_cells(struct stored_table *table, const struct cell *cells);

/* Absent for NO_COLUMN. */
static inline struct cell stored_cell(const struct stored_table *table, size_t row, size_t column)
{
    if (column >= table->stored_capacity || row >= table->stored[column].capacity)
        return (struct cell){0};
    return store_unpack(table->store, table->stored[column].cells[row]);
}

/* The rows combined by the column's `merge`, less those that `skipped` marks unless it is NULL. */
struct cell stored_merge(const struct stored_table *table, size_t column, const bool *skipped);

#endif
