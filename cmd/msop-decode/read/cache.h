/* Hits and misses: by block from the Cache tables of frame 9, and by L2 set from frame 14. */
#ifndef MSOP_DECODE_CACHE_H
#define MSOP_DECODE_CACHE_H

#include "launch.h"

/* Of one cache in one block, or of one L2 set. What was not measured is NAN. */
struct cache_count {
    int64_t id;    /* of the block or the set */
    uint32_t name; /* of a block's cache */
    double hits, misses, rate;
};

/* Instructions that hit or missed an L2 set. */
struct cache_range {
    int64_t set;
    bool is_hit;
    uint64_t first, last;
};

struct cache_counts {
    const struct replay *replay; /* NULL if none has the frame */
    struct cache_count *items;
    struct cache_range *ranges;
    size_t count, capacity, range_count, range_capacity;
    struct intern names;
    int64_t entries; /* blocks or sets */
    int64_t used;    /* items that saw an access */
    int64_t skipped;
};

/* Each reads the replay with the most data. */
struct cache_counts cache_read_blocks(struct launch *launch);
struct cache_counts cache_read_sets(struct launch *launch);
void cache_counts_free(struct cache_counts *counts);

#endif
