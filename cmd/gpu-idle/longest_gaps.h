/* The longest few of any number of gaps. */
#ifndef LONGEST_GAPS_H
#define LONGEST_GAPS_H

#include "gap.h"

/* A gap between two pieces of work, or the time before a device's first or after its last. */
enum gap_place { GAP_BETWEEN, GAP_BEFORE, GAP_AFTER };

struct listed_gap {
    struct gap gap;
    enum gap_place place;
    uint32_t row; /* of the range that holds most of it; see host_finish() */
};

/* Set `wanted`, and leave the rest zero. */
struct longest {
    size_t wanted;
    struct listed_gap *gaps;
    size_t count, capacity;
    int64_t floor_ns; /* enough gaps are known to be this long */
};

static inline bool longest_may_keep(const struct longest *longest, const struct gap *gap)
{
    return gap_length(gap) >= longest->floor_ns && longest->wanted > 0;
}

/* Only for a gap that it may keep. */
void longest_add(struct longest *longest, struct listed_gap gap);

/* Leaves at most `wanted` gaps: the longest first, and of equals the earliest. */
void longest_settle(struct longest *longest);

#endif
