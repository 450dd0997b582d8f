/* The longest few of any number of gaps. */
#ifndef LONGEST_GAPS_H
#define LONGEST_GAPS_H

#include "gap.h"

/* A gap between two pieces of work, or the time before a device's first or after its last. */
enum gap_place { GAP_BETWEEN, GAP_BEFORE, GAP_AFTER };

struct listed_gap {
    struct gap gap;
    enum gap_place place;
    uint32_t row; /* of the range that holds most of it; see host_charge() */
};

/* Set `wanted`, and leave the rest zero. */
struct longest {
    size_t wanted;
    struct listed_gap *gaps;
    size_t count, capacity;
    int64_t floor_ns; /* enough gaps are known to be this long */
};

void longest_offer(struct longest *longest, const struct gap *gap, enum gap_place place);

/* Leaves at most `wanted` gaps: the longest first, and of equals the earliest. */
void longest_settle(struct longest *longest);

#endif
