/* How busy each unit and pipe was, over all the sub-cores of a kind, and how the L2 cache fared. */
#ifndef MSOP_DECODE_PIPE_ACTIVITY_H
#define MSOP_DECODE_PIPE_ACTIVITY_H

#include "compute_loads.h"
#include "distribution.h"

struct activity {
    struct distributions pipes; /* shares, for the caller to sort; the scope is an enum core_kind */
    enum basis basis;
    struct distributions busy; /* the same pipes in nanoseconds, where that is known */
    struct replay *simulated;  /* the simulator's run; NULL for a board */
    int64_t span_ns;           /* of its trace, or 0 */
    double l2_hits, l2_misses;
    int64_t skipped; /* rows that made no sense */
};

/* From the first replay that has any pipes, so that the large frames are parsed once. */
void activity_read(struct activity *activity, struct launch *launch);
void activity_free(struct activity *activity);

/* Whether it is the Cube or the Vector unit, which does the arithmetic. */
bool pipe_is_unit(struct text pipe);

/* Whether it has a unit or, if `unit` is false, another pipe. Frames 6 and 8 have only units. */
bool activity_has(const struct activity *activity, bool unit);

/* A pipe's time in the simulator's trace. The first call discards the shares of cycles. */
void activity_add_simulated(struct activity *activity, struct text core, struct text pipe,
                            int64_t busy_ns);

#endif
