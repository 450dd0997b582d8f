/* How a figure varies from source to source, which a sum hides. */
#ifndef SPREAD_H
#define SPREAD_H

#include "merged_table.h"

struct sample {
    struct decimal value;
    const struct kept_row *row;
};

struct spread {
    size_t count;
    struct sample min, max;
    struct decimal median;
};

/* Over all the kept rows that have a number in the column. */
struct spread spread_of_column(const struct merged_table *table,
                               const struct merged_column *column);

/* Appends the row's source, and its key too if the source has others: "rank 3, device 1". */
void spread_label(struct buffer *out, const struct kept_row *row);

/* Writes a row for the column that straggles, and for each other kept column with that unit. */
void spread_write_columns(const struct merged_table *table, struct writer *writer);

/* Writes a row for each key, about the table's measure if it has one. All cells must be kept. */
void spread_write_keys(const struct merged_table *table, struct writer *writer);

#endif
