/* Gathers what a stream says about its side. */
#ifndef DIFF_FACTS_H
#define DIFF_FACTS_H

#include "diff/sides.h"

void facts_init(struct side *side, const char *path);
void facts_take(struct side *side, const struct record *record, enum phase chosen);

/* Once both sides are read: works out their steps, and which scopes count. */
void facts_settle(struct sides *sides);

/* A copy that lasts as long as the side. */
static inline const char *facts_keep(struct side *side, struct text text)
{
    return arena_copy(&side->strings, text).data;
}

void facts_free(struct side *side);

#endif
