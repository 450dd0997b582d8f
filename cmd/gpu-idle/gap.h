/* A stretch of time in which one GPU ran nothing. */
#ifndef GAP_H
#define GAP_H

#include "base/number.h"

#define NO_THREAD UINT32_MAX

enum cause { CAUSE_HOST, CAUSE_QUEUED, CAUSE_NO_LAUNCH, CAUSE_COUNT };

struct gap {
    int64_t start, end;
    int64_t launched; /* when the work that ends it was launched, held between start and end */
    uint32_t device;
    uint32_t thread; /* which launched that work, or NO_THREAD */
};

static inline int64_t gap_length(const struct gap *gap)
{
    return gap->end - gap->start;
}

/* The parts add up to the length. */
static inline int64_t gap_part(const struct gap *gap, enum cause cause)
{
    if (gap->thread == NO_THREAD)
        return cause == CAUSE_NO_LAUNCH ? gap_length(gap) : 0;
    if (cause == CAUSE_NO_LAUNCH)
        return 0;
    return cause == CAUSE_HOST ? gap->launched - gap->start : gap->end - gap->launched;
}

#endif
