/*
 * Tables of two sides. A column whose name begins with a_ or b_ gets that side's label in front of
 * its title. Fill in `spec` and `columns`, then sheet_start(), rows, and sheet_finish().
 */
#ifndef GAP_TABLE_H
#define GAP_TABLE_H

#include "breakdown.h"
#include "diff/twins.h"

/* The columns of a table of gaps. Where there are two, b's follows a's. */
enum {
    GAP_KEY,
    GAP_STEP_NS = GAP_KEY + BY_LIMIT,
    GAP_STEP_GAP = GAP_STEP_NS + SIDE_COUNT,
    GAP_STEP_RATIO,
    GAP_NS,
    GAP_GAP = GAP_NS + SIDE_COUNT,
    GAP_RATIO,
    GAP_STEP_NET,
    GAP_STEP_NET_GAP = GAP_STEP_NET + SIDE_COUNT,
    GAP_STEP_NET_RATIO,
    GAP_NET,
    GAP_NET_GAP = GAP_NET + SIDE_COUNT,
    GAP_NET_RATIO,
    GAP_STATUS,
    GAP_WINNER,
    GAP_STEP_COUNT,
    GAP_COUNT = GAP_STEP_COUNT + SIDE_COUNT,
    GAP_MEAN = GAP_COUNT + SIDE_COUNT,
    GAP_STEP_MIN = GAP_MEAN + SIDE_COUNT,
    GAP_STEP_MAX = GAP_STEP_MIN + SIDE_COUNT,
    GAP_MORE = GAP_STEP_MAX + SIDE_COUNT, /* the first of a table's own */
    SHEET_WIDTH = GAP_MORE + 6 * SIDE_COUNT
};

struct sheet {
    struct table_spec spec;
    struct column columns[SHEET_WIDTH];
    struct table table;
    struct comparison *comparison;
    struct arena titles;
};

/* Copies the spec's columns. */
void sheet_init(struct sheet *sheet, struct comparison *comparison, struct table_spec spec);

/* The same, and adds the columns that every table of gaps has. */
void sheet_init_gaps(struct sheet *sheet, struct comparison *comparison, struct table_spec spec);

/* Makes both sides' columns `detail`. */
void sheet_hide_twins(struct sheet *sheet, size_t column);

void sheet_start(struct sheet *sheet);
void sheet_finish(struct sheet *sheet);

/* These set cells of the current row. */
void sheet_json(struct sheet *sheet, size_t column, struct text json);
void sheet_gaps(struct sheet *sheet, const struct gap_row *row);

#endif
