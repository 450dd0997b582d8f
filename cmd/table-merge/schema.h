/* What the `table` records of one id say, taken together. */
#ifndef SCHEMA_H
#define SCHEMA_H

#include "base/intern.h"
#include "hints.h"
#include "stream/reader.h"

enum { COLUMN_LIMIT = 1000 };

enum rule { RULE_NONE, RULE_SUM, RULE_MIN, RULE_MAX, RULE_RATIO, RULE_KEY };

struct schema_column {
    struct text name;
    size_t number;
    struct hints hints;
    int64_t place; /* the latest that it has in any source */
    enum rule rule;
    const struct schema_column *of[2];
    bool straggles;
    int64_t declared_by; /* the latest header to have it */
};

struct schema {
    struct text id;
    struct hints hints;
    int64_t place; /* the same, among tables */
    int64_t headers;
    struct intern names;            /* give the columns their numbers */
    struct schema_column **columns; /* the key comes first; by number until schema_settle() */
    size_t key_count, count, capacity;
};

/* Dies if the header contradicts an earlier one. */
void schema_declare(struct schema *schema, const struct json *header, int64_t place,
                    const struct reader *reader);

/* For a field of a row. One that the latest header lacks becomes a column with no rule. */
const struct schema_column *schema_column(struct schema *schema, struct text name,
                                          const struct reader *reader);

/* Puts the columns in their final order. Nothing may be declared afterwards. */
void schema_settle(struct schema *schema);

/* Appends a header from which schema_declare() would learn all that is known. */
void schema_write(struct buffer *out, const struct schema *schema);
void schema_write_key(struct buffer *out, const struct schema *schema);

/* The first column that straggles, or NULL. */
const struct schema_column *schema_straggling(const struct schema *schema);

/* The column by which rows are best compared, or NULL. */
const struct schema_column *schema_measure(const struct schema *schema);

void schema_free(struct schema *schema);

static inline bool column_merges(const struct schema_column *column)
{
    return column->rule != RULE_NONE && column->rule != RULE_KEY;
}

/* Whether each source's value outlasts a merge. */
static inline bool column_is_kept(const struct schema_column *column)
{
    return column->rule == RULE_NONE || column->straggles;
}

#endif
