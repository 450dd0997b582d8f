/* What to call the sides: by vendor where those differ, else by GPU, else by file name. */
#ifndef DIFF_LABELS_H
#define DIFF_LABELS_H

#include "diff/sides.h"

/* `given` is empty, or holds the user's two. The labels always differ. */
void labels_choose(struct sides *sides, const struct list *given);

#endif
