/* Finds the rows of a stored table that have one value in a column, in their order. */
#ifndef TABLE_INDEX_H
#define TABLE_INDEX_H

#include "table/row.h"

struct row_index {
    const struct stored_table *table;
    struct intern values; /* as cell_write_exact() spells them */
    size_t *first;        /* by value */
    size_t *next;         /* by row; the number of rows if there is none */
};

/* `table` may be NULL. */
void row_index_init(struct row_index *index, const struct stored_table *table, const char *column);
void row_index_free(struct row_index *index);

/* Each returns a row that does not exist when there is none. */
struct row row_index_first(const struct row_index *index, struct cell value);

static inline struct row row_index_next(const struct row_index *index, struct row row)
{
    return row_at(index->table, index->next[row.index]);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument. */
#define EACH_ROW_WITH(each, index, value)                                                          \
    for (struct row each = row_index_first(index, value); row_exists(each);                        \
         (each) = row_index_next(index, each))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
