/* The order of a table's rows. */
#ifndef ORDER_H
#define ORDER_H

#include "settings.h"

struct order {
    struct order_key {
        size_t column;
        bool descending;
    } * keys;
    size_t count;
};

/* By --sort where any of it applies to the table, and otherwise by the table's own hint. */
void order_init(struct order *order, const struct stored_table *table);

/*
 * Returns the numbers below `count` in order, for the caller to free. `values` has a cell for each
 * key of item 0, then of item 1, and so on. Absent values go last, and ties keep their order.
 */
size_t *order_items(const struct order *order, const struct cell *values, size_t count);

/* The same for the rows of a table, of which only the first `limit` are needed. */
size_t *order_rows(const struct order *order, const struct stored_table *table, size_t limit);

#endif
