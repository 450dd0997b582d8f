/*
 * Packs the cells of stored tables. Most are small whole numbers, which need no more than their
 * four bytes. A table can have a million names and show ten, so text waits in a spill buffer until
 * it is read.
 */
#ifndef TABLE_CELL_PACKING_H
#define TABLE_CELL_PACKING_H

#include "base/intern.h"
#include "io/spill_buffer.h"
#include "table/cell.h"

/* If odd, a number: twice it, plus one. If even, twice an index of `cells`. So 0 is absent. */
typedef uint32_t packed_cell;

struct store {
    struct cell *cells; /* until it is sealed, a text's `integer` is its offset in `texts` */
    size_t count, capacity;
    struct spill_buffer texts;
    struct intern recent; /* texts, in the scope of their type, so that repeats share a cell */
    packed_cell *recent_cells;
    size_t recent_capacity;
};

void store_init(struct store *store);

/* Text is copied. */
packed_cell store_pack(struct store *store, struct cell cell);

/* Ends the packing, and allows unpacking. */
void store_seal(struct store *store);

static inline struct cell store_unpack(const struct store *store, packed_cell packed)
{
    return packed & 1 ? cell_of_int(packed / 2) : store->cells[packed / 2];
}

void store_free(struct store *store);

#endif
