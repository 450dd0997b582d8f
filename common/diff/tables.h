/*
 * The tables of a diff. Many have twin columns: a_NAME for the baseline, and after it b_NAME for
 * the candidate.
 */
#ifndef DIFF_TABLES_H
#define DIFF_TABLES_H

#include "diff/sides.h"
#include "table/cell.h"
#include "table/write.h"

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

/* These give an absent cell if the condition is false, the text empty, or the divisor 0. */
static inline struct cell cell_if(bool condition, struct cell cell)
{
    return condition ? cell : (struct cell){0};
}

static inline struct cell cell_of_name(struct text name)
{
    return cell_if(name.size, cell_of_text(name));
}

static inline struct cell cell_of_string(const char *string)
{
    return cell_of_name(text_of(string));
}

static inline struct cell cell_of_quotient(double dividend, double divisor)
{
    return divisor != 0 ? cell_of_real(dividend / divisor) : (struct cell){0};
}

/* A table whose rows each list their cells beside their columns. Without rows it is left out. */
struct listed_table {
    struct table_spec spec;    /* without columns */
    const struct sides *sides; /* NULL leaves the titles of twins as they are */
    struct writer *writer;
    struct table table;
};

struct listed_cell {
    struct cell cell;
    struct column column;
};

#define TWIN_CELLS(a, b, name, ...)                                                                \
    {a, {"a_" name, __VA_ARGS__}},                                                                 \
    {                                                                                              \
        b,                                                                                         \
        {                                                                                          \
            "b_" name, __VA_ARGS__                                                                 \
        }                                                                                          \
    }

/* Every row must list the same columns. Twins get their titles as in twins_open(). */
void listed_row(struct listed_table *listed, const struct listed_cell *cells, size_t count);
void listed_finish(struct listed_table *listed);

#endif
