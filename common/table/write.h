/*
 * Writes a table of results: a `table` record, then its rows. See profpipe-stream(5).
 *
 * If an earlier stage wrote a table with the same id, the two become one: rows are matched by their
 * key, and our columns join theirs, replacing any of the same name in every row.
 *
 *     table_init(&table, &spec);
 *     for each record: if (!table_absorb(&table, &reader, record)) pass it on
 *     table_start(&table, &writer);
 *     for each row: table_text(...), table_int(...), ..., table_row(&table);
 *     table_finish(&table);
 *
 * A table that absorbs nothing begins with table_open() instead.
 */
#ifndef TABLE_WRITE_H
#define TABLE_WRITE_H

#include "base/intern.h"
#include "stream/reader.h"
#include "stream/writer.h"
#include "table/earlier_rows.h"

struct cell;

struct column {
    const char *name; /* NULL leaves the column out, and its cells are ignored */
    const char *title;
    const char *unit;  /* "ns", "bytes", "GB/s" and so on; NULL for counts and text */
    const char *merge; /* "sum", "min", "max" or "ratio"; NULL if it cannot be merged */
    const char *of[2]; /* a ratio's numerator and denominator */
    const char *help;
    const char *event; /* the field of events that has this value, for links to the timeline */
    const char *code;  /* "address", "file", "line" or "place", for links to the source view */
    const char *links; /* for the sentence of a one-row table; see links.h */
    bool key;
    bool share;     /* worth showing as a share of its total too */
    bool overlaps;  /* rows count the same time more than once, so their total misleads */
    bool detail;    /* shown only on request */
    bool straggles; /* in a job without collectives, the rank with the most is the straggler */
    bool spread;    /* a merge shows its median, least and most among the ranks */
    bool by_rank;   /* with `spread`: a merge also shows it for each rank, unasked */
    bool verbatim;  /* the title holds text from a profile, so device_reword() must leave it */
};

struct table_spec {
    const char *id, *title;
    const struct column *columns;
    size_t column_count;
    const char *sort[3]; /* columns to show the largest of first */
    const char *layout;  /* "card" for a row that reads best as a list; NULL for a grid */
    const char *tree;    /* the column, if any, that holds a path */
    int top;             /* how many rows a person needs to see; 0 for all */
    bool detail;         /* shown to a person only on request */
    bool leads;          /* our columns go before those from upstream */
    bool optional;       /* with table_open_copy(): it is left out if it has no rows */
    const char *remedy;  /* for an upstream table with another key */
};

struct table {
    const struct table_spec *spec;
    struct writer *writer;
    struct buffer *cells;  /* the current row, as JSON; an empty cell is absent */
    struct buffer *labels; /* what stands before each cell, once that has been written */

    struct buffer upstream_columns; /* those that are not ours, each with a comma in front */
    struct upstream upstream;
    struct buffer key, members, scratch;
    struct arena memory; /* freed with the table */
    bool is_deferred;    /* the `table` record is yet to be written */
};

/* The spec is borrowed. */
void table_init(struct table *table, const struct table_spec *spec);

void table_take(struct table *table, const struct reader *reader, const struct record *record);

/* True if the record was part of the same table upstream. It is then kept for later. */
static inline bool table_absorb(struct table *table, const struct reader *reader,
                                const struct record *record)
{
    if (kind_is_event(record->kind) || !text_is(record_table(record), table->spec->id))
        return false;
    table_take(table, reader, record);
    return true;
}

void table_start(struct table *table, struct writer *writer);

/* table_init() and table_start() in one. */
void table_open(struct table *table, const struct table_spec *spec, struct writer *writer);

/*
 * As table_open(), with a copy of the spec. Returns the copy's columns, which may be changed until
 * the first row is written.
 */
struct column *table_open_copy(struct table *table, const struct table_spec *spec,
                               struct writer *writer);

/* Set a cell of the current row. `column` indexes the spec's columns. */
void table_int(struct table *table, size_t column, int64_t value);
void table_real(struct table *table, size_t column, double value);
void table_text(struct table *table, size_t column, struct text value);
void table_value(struct table *table, size_t column, const struct value *value);
void table_cell(struct table *table, size_t column, struct cell cell);

/* These leave the cell out if the text is empty, or the divisor 0. */
void table_text_if_any(struct table *table, size_t column, struct text value);
void table_quotient(struct table *table, size_t column, double dividend, double divisor);

/* As table_text_if_any(), and empties the buffer for the next sentence. */
void table_say(struct table *table, size_t column, struct buffer *sentence);

/* Writes the current row, and clears it. */
void table_row(struct table *table);

/* Writes what is left of the upstream rows that matched none of ours, and frees the table. */
void table_finish(struct table *table);

#endif
