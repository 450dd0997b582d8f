/* What the two views of the cache page share. */
#ifndef MSOP_DECODE_CACHE_H
#define MSOP_DECODE_CACHE_H

#include "readings.h"

/* The tables of counts share these columns. */
enum { CELL, NAME, HITS, MISSES, ACCESSES, HIT_RATE, WORST_RATE, WORST_BLOCK };

static inline void cache_put_counts(struct table *table, double hits, double misses)
{
    reading_put(table, HITS, hits);
    reading_put(table, MISSES, misses);
    reading_put(table, ACCESSES, hits + misses);
    reading_put(table, HIT_RATE, hits / (hits + misses));
}

/* The view by L2 set, which follows the one by block. */
void write_cache_sets(struct section *section);

#endif
