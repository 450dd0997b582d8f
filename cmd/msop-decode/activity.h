/* How busy each unit and pipe was, over all the sub-cores of a kind, and how the L2 cache fared. */
#ifndef MSOP_DECODE_ACTIVITY_H
#define MSOP_DECODE_ACTIVITY_H

#include "loads.h"
#include "spreads.h"

struct activity {
    struct spreads pipes; /* settled; the scope is an enum core_kind */
    const char *basis;    /* what they are shares of */
    bool is_simulated;
    double l2_hits, l2_misses;
    int64_t odd; /* rows that made no sense */
};

/* From the first replay that has any pipes, so that the large frames are parsed once. */
void activity_read(struct activity *activity, struct launch *launch);

/* Writes the table `pipes`. */
void activity_write(const struct activity *activity, struct writer *writer);

#endif
