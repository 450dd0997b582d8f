/* The replays that measured a launch's code: the Source run and the PCSampling run. */
#ifndef MSOP_DECODE_CODE_REPLAYS_H
#define MSOP_DECODE_CODE_REPLAYS_H

#include "replay_match.h"

/* It points into itself, and so must not be copied. */
struct code_replays {
    struct code listed;         /* for the source page; with samples, if the fusion was accepted */
    const struct code *sampled; /* for the stalls; it may be `listed` */
    struct fusion fusion;

    struct samples stalls; /* the kernel's: from its instructions, else `stored` */
    struct samples stored; /* frame type 15 */
    bool stalls_are_stored;
    int64_t stored_skipped;

    struct code other;
    struct intern reasons;
};

void code_replays_read(struct code_replays *replays, struct launch *launch);
void code_replays_free(struct code_replays *replays);

#endif
