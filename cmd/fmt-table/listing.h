/* What is shown of a table: which columns, which rows in what order, and their totals. */
#ifndef LISTING_H
#define LISTING_H

#include "order.h"

enum line_type {
    LINE_ROW,
    LINE_BRANCH, /* a name in a tree's paths that has no row of its own */
    LINE_REST,   /* the rows that --top leaves out */
    LINE_TOTAL,
};

struct line {
    enum line_type type;
    uint32_t depth; /* in a tree */
    size_t row;
    struct text name; /* in a tree, the last of the path; else its data is NULL */
    size_t folded;    /* in a tree, the rows that --top took from directly below it */
};

struct listing_column {
    const struct schema_column *spec;
    size_t index;      /* in the table; NO_COLUMN for one that only holds the word "Total" */
    struct text title; /* its data is NULL for a share that was given none */
    bool is_share, is_asked, shows_tree;
    double whole; /* for a share, the column's total */
    struct cell rest, total;
};

/* For CSV and JSON every line is a LINE_ROW, and no column is left out unasked. */
struct listing {
    const struct stored_table *table;
    struct order order;
    struct listing_column *columns;
    size_t column_count, column_capacity;
    struct line *lines;
    size_t line_count, line_capacity;
    size_t omitted_rows;
    struct buffer title; /* escaped, and with the keys that every row shares */
    size_t name_column;  /* the column that repeats the last name of each path, or NO_COLUMN */
    struct intern branches;
};

void listing_add_line(struct listing *listing, struct line line);

struct cell listing_cell(const struct listing *listing, const struct line *line, size_t column);

/* The result of each of these four lasts until its next call. */

/* The cell as people read it: scaled, escaped, and empty if it is absent. */
struct text listing_cell_text(const struct listing *listing, const struct line *line,
                              size_t column);

/* The column's name for CSV and JSON. */
struct text listing_name(const struct listing_column *column);

/* Its escaped title as it reads away from its neighbours: "Self %", not "%". */
struct text listing_title(const struct listing_column *column);

/* What --explain says about it, escaped; "" if nothing. */
struct text listing_help(const struct listing *listing, size_t column);

static inline bool listing_is_numeric(const struct listing_column *column)
{
    return column->is_share || (!column->shows_tree && column_is_numeric(column->spec));
}

#endif
