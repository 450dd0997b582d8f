/* Two sequences, cut into blocks that correspond. Swapping them mirrors the result. */
#ifndef ALIGNMENT_H
#define ALIGNMENT_H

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
    const struct slot *slots[2]; /* in the strands */
    size_t count[2];
    uint32_t finding; /* in the typical alignment, the number of its mismatch; 0 for a pair */
};

struct alignment {
    struct sequence strands[2]; /* copies, in the order in which their kernels were aligned */
    enum evidence weakest;      /* that is accepted for a fusion */
    struct block *blocks;
    size_t count, capacity;
    int64_t work; /* in pairs of kernels looked at */
};

/* Layers are `cyclic`: the next follows at once, and the sides may be cut at different places. */
struct alignment align(const struct sequence *a, const struct sequence *b, bool cyclic);
void alignment_free(struct alignment *alignment);

/*
 * The alignment has its strands already. If one was cut, whatever follows the last pair is left
 * out, since its partner may lie beyond the cut.
 */
void blocks_read(struct alignment *alignment, const struct matching *matching);

/* The side that has more kernels in the block. */
static inline int block_apart(const struct block *block)
{
    return block->count[1] > block->count[0];
}

/* How many more kernels of the class this side has in the block than the other side. */
static inline int64_t block_surplus(const struct block *block, int side, struct text class)
{
    return slots_count_class(block->slots[side], block->count[side], class) -
           slots_count_class(block->slots[!side], block->count[!side], class);
}

#endif
