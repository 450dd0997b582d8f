/* How busy each unit and pipe was, over all the sub-cores of a kind, and how the L2 cache fared. */
#ifndef MSOP_DECODE_ACTIVITY_H
#define MSOP_DECODE_ACTIVITY_H

#include "loads.h"
#include "spreads.h"

struct activity {
    struct spreads pipes; /* shares, for the caller to settle; the scope is an enum core_kind */
    enum basis basis;
    struct spreads busy;      /* the same pipes in nanoseconds, where that is known */
    struct replay *simulated; /* the simulator's run; NULL for a board */
    int64_t span_ns;          /* of its trace, or 0 */
    double l2_hits, l2_misses;
    int64_t odd; /* rows that made no sense */
};

/* From the first replay that has any pipes, so that the large frames are parsed once. */
void activity_read(struct activity *activity, struct launch *launch);
void activity_free(struct activity *activity);

/* A pipe's time in the simulator's trace. The first call discards the shares of cycles. */
void activity_add_simulated(struct activity *activity, struct text core, struct text pipe,
                            int64_t busy_ns);

/* Writes the table `pipes`. */
void activity_write(const struct activity *activity, struct writer *writer);

#endif
