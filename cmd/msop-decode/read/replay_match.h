/*
 * The Source and PCSampling runs are two replays, which may load the kernel at different addresses.
 * If they are plainly of the same code, the samples of one can be shown on the listing of the
 * other.
 */
#ifndef MSOP_DECODE_REPLAY_MATCH_H
#define MSOP_DECODE_REPLAY_MATCH_H

#include "code.h"

#define FUSION_THRESHOLD 0.7

enum overlap { OVERLAP_LINES, OVERLAP_ADDRESSES, OVERLAP_SIGNATURES, OVERLAPS };

struct fusion {
    bool is_tried, is_accepted;
    uint64_t delta; /* sampled less source address, modulo 2^64 */
    int64_t votes;
    double overlaps[OVERLAPS]; /* what is shared, of the smaller set */
    int64_t unplaced;          /* samples on instructions that found no partner */
};

/* If it accepts, `source` gains stall cells that belong to `sampled`. */
struct fusion fuse(struct code *source, const struct code *sampled);

#endif
