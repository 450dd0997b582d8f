/*
 * A global alignment of two lists of kernels, with free gaps. Besides pairing one kernel with
 * another, a move may set one against a run that it could have fused, so that a stray copy on both
 * sides cannot tear a fusion in two.
 */
#ifndef MATCH_H
#define MATCH_H

#include "evidence.h"

/* Takes this many kernels from each strand: 1 and 1, 1 and 0, or n and 1, in either order. */
struct move {
    uint8_t count[2];
};

struct matching {
    struct move *moves;
    size_t count;
    int32_t score;
};

/* Time and memory (two bytes) follow the product of the lengths. The caller frees `moves`. */
struct matching match_strands(const struct sequence strands[2]);

#endif
