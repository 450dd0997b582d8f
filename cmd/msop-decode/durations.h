/* How long each block ran on each of its sub-cores. */
#ifndef MSOP_DECODE_DURATIONS_H
#define MSOP_DECODE_DURATIONS_H

#include "launch.h"
#include "spreads.h"

struct duration {
    int64_t block, nanos;
    uint32_t subcore; /* an index into `subcores` */
};

struct durations {
    struct duration *items;
    size_t count, capacity;
    struct spreads subcores; /* settled */
    int64_t *slowest;        /* the block, for each sub-core */
    int64_t odd;             /* values that made no sense */
};

/* From frame 5 of any generation, or else from the first CSV that has times. Takes NULL. */
void durations_read(struct durations *durations, struct launch *launch,
                    const struct replay *replay);
void durations_free(struct durations *durations);

#endif
