/* How a figure varies from source to source, which a sum hides. */
#ifndef SPREAD_H
#define SPREAD_H

#include "ledger.h"

struct sample {
    struct decimal value;
    const struct kept_row *row;
};

/* Each is a figure that some source had: of an even count, the median is the lower of the two. */
struct spread {
    size_t count;
    struct sample min, median, max;
};

/* Over all the kept rows that have a number in the column. */
struct spread spread_of_column(const struct ledger *ledger, const struct schema_column *column);

/* Appends the row's source, and its key too if the source has others: "rank 3, device 1". */
void spread_label(struct buffer *out, const struct roster *roster, const struct kept_row *row);

/* Writes a row for the column that straggles, and for each other kept one of its unit. */
void spread_write_columns(const struct ledger *ledger, const struct roster *roster,
                          struct writer *writer);

/* Writes a row for each key, about the table's measure if it has one. All cells must be kept. */
void spread_write_keys(const struct ledger *ledger, const struct roster *roster,
                       struct writer *writer);

#endif
