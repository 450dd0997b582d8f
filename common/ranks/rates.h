/* The calls, time and bus bandwidth of collectives, by operation, size and number of ranks. */
#ifndef RANKS_RATES_H
#define RANKS_RATES_H

#include "base/intern.h"
#include "ranks/call.h"
#include "stream/writer.h"

#define RATES_TABLE "collectives"
#define MATCHED_RATES_TABLE "collective_rates"

/* All zero is empty. */
struct rates {
    struct intern keys;
    struct rate *rows;
    size_t capacity;
    bool lacks_ranks; /* a group may have ranks that were not matched, so some waits are unknown */
};

/* `call` has the time to count. `wait_ns` is that of the mean rank; `ranks` is below 1 if unknown.
 */
void rates_add(struct rates *rates, const struct call *call, int64_t ranks, int64_t wait_ns);

/* Unless the calls were matched across ranks, their time includes waiting, and the table says so.
 */
void rates_write(const struct rates *rates, bool are_matched, struct writer *writer);

void rates_free(struct rates *rates);

#endif
