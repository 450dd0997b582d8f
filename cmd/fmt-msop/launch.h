/* What a source of msop-decode holds, less its events. All zero is empty. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include "base/intern.h"
#include "stream/reader.h"

struct kept_table {
    struct buffer line, rows; /* records; each row has a newline after it */
    struct intern columns;
    bool is_in_view;
};

struct launch {
    struct buffer source;
    struct buffer profile, notes, views; /* records, each with a newline after it */
    struct intern table_ids;
    struct kept_table *tables;
    size_t table_capacity;
};

void launch_add(struct launch *launch, const struct reader *reader, const struct record *record);

/* NULL if there is none. */
struct kept_table *launch_table(const struct launch *launch, struct text id);

void launch_free(struct launch *launch);

/* Walks kept records. Each lasts until the next; after the last, the walk has freed itself. */
struct walk {
    struct text rest;
    struct json_parser parser;
};

static inline struct walk walk_of(const struct buffer *records)
{
    return (struct walk){.rest = records ? buffer_text(records) : TEXT("")};
}

static inline struct walk walk_rows(const struct kept_table *table)
{
    return walk_of(table ? &table->rows : NULL);
}

const struct json *walk_next(struct walk *walk);

/* Sets a cell for each of the table's columns: the row's value, or NULL. */
void table_cells(const struct kept_table *table, const struct json *row, const struct json **cells);

#endif
