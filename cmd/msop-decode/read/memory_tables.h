/*
 * Frame 9: the profiler's own tables about memory, a set for each block. They change between
 * releases, so this knows none by name.
 */
#ifndef MSOP_DECODE_MEMORY_TABLES_H
#define MSOP_DECODE_MEMORY_TABLES_H

#include "launch.h"
#include "table/cell.h"

struct heading {
    struct text title; /* without its unit */
    const char *unit;  /* or NULL */
    double scale;      /* from the stored unit to ours; 0 for a value that is kept as written */
};

/* The tables, one from each block, that have the same name and header. */
struct memory_table {
    struct text name;
    struct heading *headings; /* of the values; "unnamed" where a row is longer than the header */
    size_t width, headed;     /* how many there are, and how many of them the header has */

    struct json header; /* folded, as the rows are */
    struct block_rows {
        int64_t block;
        struct json rows;
    } * blocks;
    size_t count, capacity;
};

struct memory_tables {
    struct memory_table *items;
    size_t count, capacity;
    int64_t skipped;

    bool is_early; /* shares are stored as fractions, and headings lack units */
    struct intern headers, keys;
    struct arena *arena;
    struct json_parser parser; /* of one header or list of rows */
};

struct memory_row {
    int64_t block;
    struct text name;
    struct cell values[CSV_COLUMN_LIMIT]; /* one for each heading; a scaled one is a real */
};

void memory_tables_read(struct memory_tables *tables, const struct replay *replay);
void memory_tables_free(struct memory_tables *tables);

/* Rows are parsed only here, one block's at a time. */
void memory_table_visit(struct memory_tables *tables, const struct memory_table *table,
                        void (*visit)(void *context, const struct memory_row *row), void *context);

/* For those that know a table: the value under a heading, or NULL. */
const struct json *value_under(const struct json *header, const struct json *values,
                               const char *heading);

#endif
