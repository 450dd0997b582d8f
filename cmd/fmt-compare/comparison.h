/* The tables of one comparison, and which of its sides is trace1. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "table/row.h"
#include "json/list.h"

/* A column can be asked for as it is named, or with the prefix of trace1's or trace2's side. */
enum trace { TRACE1, TRACE2, NO_TRACE };

/* A run reads one comparison. */
extern struct comparison {
    const char *name; /* of the input, for messages */
    bool b_is_trace1;
    struct store store;
    struct table_set tables;
    struct json_list notes;
} comparison;

/* Dies unless the input is one whole comparison. */
void comparison_read(struct list paths, bool partial);

/* NULL if there is none. */
static inline const struct stored_table *comparison_table(const char *id)
{
    return table_set_find(&comparison.tables, id);
}

/* The trace's row in a table that has one for each `side`. Dies if there is none. */
struct row side_row(const char *table, enum trace trace);

/* Which trace a cell that holds "a" or "b" means. */
enum trace trace_in(struct row row, const char *column);

struct cell cell_in(struct row row, enum trace trace, const char *column);

/* A count or a time; 0 if it is absent. Dies if it is anything else. */
int64_t amount_in(struct row row, enum trace trace, const char *column);

static inline struct cell label_of(enum trace trace)
{
    return row_cell(side_row("sides", trace), "label");
}

#endif
