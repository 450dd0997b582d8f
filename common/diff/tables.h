/*
 * The tables of a diff. Many have twin columns: a_NAME for the baseline, and after it b_NAME for
 * the candidate.
 */
#ifndef DIFF_TABLES_H
#define DIFF_TABLES_H

#include "diff/sides.h"
#include "table/row_writer.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a designator cannot be bracketed. */
#define TWINS(index, name, ...)                                                                    \
    [index] = {"a_" name, __VA_ARGS__},                                                            \
    {                                                                                              \
        "b_" name, __VA_ARGS__                                                                     \
    }

#define GAP_HELP "candidate minus baseline"

/*
 * As table_open_copy(). A twin's title gets its side's letter in place of an '@'. Without one, it
 * gets the side's label in front.
 */
struct column *twins_open(struct table *table, const struct table_spec *spec,
                          const struct sides *sides, struct writer *writer);

/* Makes a column and its twin `detail`. */
static inline void twins_hide(struct column *a)
{
    a[SIDE_A].detail = a[SIDE_B].detail = true;
}

/* As PUT() for a column and its twin, which get their titles as in twins_open(). */
#define PUT_TWINS(rows, sides, a, b, name, ...)                                                    \
    twins_put(rows, sides, (struct cell[]){a, b}, (struct column[]){TWINS(0, name, __VA_ARGS__)})
void twins_put(struct rows *rows, const struct sides *sides, const struct cell cells[SIDE_COUNT],
               struct column columns[SIDE_COUNT]);

#endif
