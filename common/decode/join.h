/*
 * Joins GPU work to the calls that launched it, within a memory budget. Either side may come first
 * and in any order: both are sorted by a key that they share, such as a correlation id, and merged.
 */
#ifndef DECODE_JOIN_H
#define DECODE_JOIN_H

#include "io/sorter.h"

struct launch {
    int64_t start;
    uint32_t thread;
    uint16_t rank; /* of calls with one key, the lowest rank is taken, and then the earliest */
    uint16_t sort; /* the caller's own classification, below JOIN_SORTS */
};

enum { JOIN_SORTS = 8 };

struct join {
    struct sorter *work; /* the caller adds to it whatever describes each piece */
    struct sorter *launches;
    bool started, found, used, rivalled;
    const struct sorted_item *next_launch;
    struct sort_key key;
    struct launch best; /* for `key`, if found */

    /* Complete when join_next() has returned NULL. */
    int64_t idle[JOIN_SORTS]; /* calls that no work was joined to */
    int64_t ambiguous;        /* work whose key had calls of the best rank on several threads */
};

void join_init(struct join *join, size_t memory);

/* The counts remain valid. A second call does nothing. */
void join_free(struct join *join);

static inline void join_add_launch(struct join *join, struct sort_key key, struct launch launch)
{
    *(struct launch *)sorter_add(join->launches, key, sizeof launch) = launch;
}

/* Each piece of work in turn, then NULL. `launch` is set to its call, or to NULL. */
const struct sorted_item *join_next(struct join *join, const struct launch **launch);

#endif
