/* How long each block ran on each of its sub-cores. */
#ifndef MSOP_DECODE_DURATIONS_H
#define MSOP_DECODE_DURATIONS_H

#include "base/intmap.h"
#include "distribution.h"
#include "launch.h"

struct duration {
    int64_t block, nanos;
    uint32_t subcore; /* an index into `subcores` */
};

enum { SUBCORE_LIMIT = 3 };

struct block_time {
    struct duration longest;
    double nanos[SUBCORE_LIMIT]; /* on cube0, vector0 and vector1; NAN where it has none */
};

struct durations {
    struct duration *items;
    size_t count, capacity;
    struct distributions subcores; /* sorted */
    int64_t *slowest;              /* the block, for each sub-core */
    int64_t skipped;               /* values that made no sense */

    struct block_time *blocks; /* in order of first appearance */
    size_t block_count, block_capacity;
    struct distribution longest;           /* sorted: each block's time on its slowest sub-core */
    const struct duration *slowest_of_all; /* NULL without blocks */
    struct intmap places;                  /* of each block id among them, from 1 */
};

/* From frame 5 of any generation, or else from the first CSV that has times. Takes NULL. */
void durations_read(struct durations *durations, const struct replay *replay);
void durations_free(struct durations *durations);

/*
 * How long a block ran on a sub-core, or NAN. `subcore` may have any of the profiler's spellings.
 * It is ignored if every block has just one sub-core.
 */
double durations_on(const struct durations *durations, int64_t block, struct text subcore);

#endif
