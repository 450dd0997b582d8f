/* Two sequences, cut into blocks that answer to each other. Swapping them mirrors the result. */
#ifndef ALIGN_H
#define ALIGN_H

#include "match.h"

enum relation {
    PAIRED,
    FUSION,
    MERGED, /* several matrix multiplies against one */
    SPLIT,  /* one operation in several kernels: split-K, split-KV, a norm in two passes */
    EXTRA,  /* kernels on one side only */
};

struct block {
    enum relation relation;
    enum evidence evidence;
    size_t start[2], count[2];
};

struct alignment {
    struct strand strands[2]; /* the sequences, in the order in which they were aligned */
    struct block *blocks;
    size_t count, capacity;
    int64_t work; /* in pairs of kernels looked at */
};

/* Layers are `cyclic`: the next follows at once, and the sides may be cut at different places. */
struct alignment align(const struct sequence *a, const struct sequence *b, bool cyclic);

void alignment_free(struct alignment *alignment);

/* The side that has more kernels in the block. */
static inline int block_apart(const struct block *block)
{
    return block->count[1] > block->count[0];
}

static inline const struct slot *block_slots(const struct alignment *alignment,
                                             const struct block *block, int side)
{
    return alignment->strands[side].slots + block->start[side];
}

#endif
