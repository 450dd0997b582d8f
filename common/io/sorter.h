/*
 * A stable sort of items of any size, within a memory budget. The result does not depend on the
 * budget.
 *
 * Items gather in a block small enough to sort in the processor's cache. A full block is sorted,
 * unless it already was, and becomes a run. Runs stay in memory while the budget lasts, and
 * later ones go to an unlinked temporary file. Reading merges them. Profiles are nearly in order,
 * so few runs overlap at any moment and the merge costs a comparison or two for each item.
 */
#ifndef IO_SORTER_H
#define IO_SORTER_H

#include "io/spool.h"

struct sort_key {
    int64_t major, minor;
};

static inline bool sort_key_before(struct sort_key a, struct sort_key b)
{
    return a.major != b.major ? a.major < b.major : a.minor < b.minor;
}

/* Laid out as a spool_item whose bytes begin with the key. */
struct sorted_item {
    uint64_t keyed_size;
    struct sort_key key;
    char bytes[];
};

static inline struct text sorted_text(const struct sorted_item *item)
{
    return (struct text){item->bytes, item->keyed_size - sizeof item->key};
}

struct sorter *sorter_new(size_t memory);

/* Room for an item, aligned to eight bytes, to be filled before the next call. */
void *sorter_add(struct sorter *sorter, struct sort_key key, size_t size);

/* The next item in order, valid until the call after; or NULL. The first call ends the adding. */
const struct sorted_item *sorter_next(struct sorter *sorter);

int64_t sorter_count(const struct sorter *sorter);

/* It may be NULL. */
void sorter_free(struct sorter *sorter);

#endif
