/*
 * The rows that an earlier stage wrote, while they wait for ours. Their text goes to a temporary
 * file once there is much of it, and memory holds only an index. All zero is empty.
 */
#ifndef TABLE_EARLIER_ROWS_H
#define TABLE_EARLIER_ROWS_H

#include "base/intmap.h"
#include "io/spill_buffer.h"

struct upstream_row {
    struct text key, others; /* valid until the next call */
};

struct upstream {
    struct spill_buffer rows;
    struct intmap places; /* by the hash of a key: twice the row's offset, plus one if claimed */
    size_t unclaimed;
    size_t leftover_offset;
    struct buffer scratch;
};

/* False if there is a row with that key already. */
bool upstream_add(struct upstream *upstream, struct upstream_row row);

/* The `others` of the row with that key, or "". */
struct text upstream_claim(struct upstream *upstream, struct text key);

/* The next row, in the order of adding, that was never claimed. */
bool upstream_next_leftover(struct upstream *upstream, struct upstream_row *row);

void upstream_free(struct upstream *upstream);

#endif
