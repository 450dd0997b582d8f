/* What the `table` records of one id say, taken together. */
#ifndef MERGED_SCHEMA_H
#define MERGED_SCHEMA_H

#include "agreed_hints.h"
#include "table/schema.h"

struct merged_column {
    struct text name, unit;
    size_t number;
    struct hints hints;
    int64_t place; /* the furthest from the front that it has in any source */
    enum merge merge;
    const struct merged_column *of[2];
    bool is_key, straggles;
    bool spread;              /* as the latest header has it, and after settling as all agree */
    struct text first_source; /* the first to have it, for messages */
    int64_t declared_by;      /* the number of the latest header to have it */
    const struct schema_column *agreed; /* its hints, parsed; set by merged_schema_settle() */
};

struct merged_schema {
    struct text id;
    const struct reader *reader;      /* for messages, as are the next two */
    struct text first_source, source; /* of the first header, and of the latest */
    struct hints hints;
    int64_t place; /* as for a column, but among tables */
    int64_t headers;
    struct schema parsed; /* the latest header, and after settling the one that all agree on */
    struct intern names;  /* give the columns their numbers */
    struct merged_column **columns; /* the key comes first; by number until settling */
    size_t key_count, count, capacity;
    struct arena memory;
};

/* Dies if the header contradicts an earlier one. The name of its source is borrowed. */
void merged_schema_declare(struct merged_schema *schema, const struct json *header, int64_t place,
                           struct text source);

/* For a field of a row. One that the latest header lacks becomes a column that does not merge. */
const struct merged_column *merged_schema_column(struct merged_schema *schema, struct text name);

/* Puts the columns in their final order. Nothing may be declared afterwards. */
void merged_schema_settle(struct merged_schema *schema);

/* Appends a header from which merged_schema_declare() would learn all that is known. */
void merged_schema_write(struct buffer *out, const struct merged_schema *schema);
void merged_schema_write_key(struct buffer *out, const struct merged_schema *schema);

/* The first column that straggles, or NULL. */
const struct merged_column *merged_schema_straggling(const struct merged_schema *schema);

/* The first column with the hint `spread`, or NULL. */
const struct merged_column *merged_schema_spread(const struct merged_schema *schema);

/* The column of that name, or NULL. Only after settling. */
const struct merged_column *merged_schema_find(const struct merged_schema *schema,
                                               const char *name);

/* The column by which rows are best compared, or NULL. */
const struct merged_column *merged_schema_measure(const struct merged_schema *schema);

static inline bool column_merges(const struct merged_column *column)
{
    return column->merge != MERGE_NONE;
}

/* Whether it tells a person which row this is, so that totals show it where the sources agree. */
static inline bool column_names_rows(const struct merged_column *column)
{
    return !column->is_key && !column_merges(column) && text_is(column->name, "name");
}

/* Whether each source's value outlasts a merge. */
static inline bool column_is_kept(const struct merged_column *column)
{
    return (!column->is_key && !column_merges(column)) || column->straggles || column->spread;
}

#endif
