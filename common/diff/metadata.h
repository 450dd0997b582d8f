/* Gathers what a stream says about its side, and names the sides. */
#ifndef DIFF_METADATA_H
#define DIFF_METADATA_H

#include "diff/sides.h"

void metadata_init(struct side *side, const char *path);
void metadata_take(struct side *side, const struct record *record, enum phase chosen);

/* Both strings are borrowed. */
void metadata_warn(struct side *side, const char *code, const char *text);

/* Once both sides are read: works out their steps, and which scopes count. */
void metadata_settle(struct sides *sides);

/* `given` is empty, or holds the user's two. The labels always differ. */
void labels_choose(struct sides *sides, const struct list *given);

/* Returns a copy. */
static inline const char *metadata_keep(struct side *side, struct text text)
{
    return arena_copy(&side->strings, text).data;
}

#endif
