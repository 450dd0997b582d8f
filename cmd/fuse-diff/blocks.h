/* Reads the moves of a matching as blocks, and classifies the kernels that have no partner. */
#ifndef BLOCKS_H
#define BLOCKS_H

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

/*
 * The alignment has its strands already, whose times are sums over `repeats`. If a strand was
 * `cut`, whatever follows the last pair is left out, since its partner may lie beyond the cut.
 */
void blocks_read(struct alignment *alignment, const struct matching *matching,
                 const int64_t repeats[2], bool cut);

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

/* How many more kernels of the class this side has in the block than the other side. */
static inline int64_t block_surplus(const struct alignment *alignment, const struct block *block,
                                    int side, struct text class)
{
    return slots_count_class(block_slots(alignment, block, side), block->count[side], class) -
           slots_count_class(block_slots(alignment, block, !side), block->count[!side], class);
}

#endif
