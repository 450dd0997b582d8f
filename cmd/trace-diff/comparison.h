/* What every part of the report works from. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "ledger.h"

struct comparison {
    struct sides sides;
    struct ledger ledgers[SIDE_COUNT];
    struct writer writer;

    /* From the command line. */
    struct list by;
    bool layers, call_paths, stack_traces, all;
};

static inline const char *comparison_label(const struct comparison *comparison, size_t side)
{
    return comparison->sides.of[side].label;
}

/* A total as it is compared: per step if both sides have steps, and else as it is. */
static inline double comparison_per_step(const struct comparison *comparison, size_t side,
                                         int64_t total)
{
    return (double)total /
           (comparison->sides.by_step ? (double)comparison->sides.of[side].steps : 1);
}

/* Whether figures per step differ from the totals, and so are the ones to show. */
static inline bool comparison_shows_steps(const struct comparison *comparison)
{
    const struct sides *sides = &comparison->sides;

    return sides->by_step && (sides->of[SIDE_A].steps > 1 || sides->of[SIDE_B].steps > 1);
}

#endif
