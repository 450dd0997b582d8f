/* Finds the unit that a string of tokens repeats, if it looks like a transformer's layer. */
#ifndef KERN_LAYERS_REPEAT_H
#define KERN_LAYERS_REPEAT_H

#include "tokens.h"

enum { PERIOD_LIMIT = 256 };

/* Each of the `matches` tokens from `start` equals the one `period` later. */
struct repeat {
    size_t start, period, matches;
};

/* Where the most typical period starts. At the ends, other work may merely look like a layer's. */
static inline size_t repeat_middle(struct repeat repeat)
{
    return repeat.start + repeat.matches / 2;
}

/* The period is 0 if there is none. The tokens' anchors must be marked. */
struct repeat repeat_find(const struct tokens *tokens);

#endif
