/* Whether the two runs did the same work, so that their times can be held against each other. */
#ifndef COMPARABILITY_H
#define COMPARABILITY_H

#include "breakdown.h"

struct comparability {
    struct buffer difference; /* the first way in which they are not alike; empty if they are */
    bool shapes_differ;       /* too much for rows by shape to meet */
};

/* Sets `workers`. Call it before any breakdown is made, since statuses depend on it. */
void comparability_count_workers(struct comparison *comparison);

/* If those differ, appends how, as in "a ran kernels on 2 GPUs and b on 1". */
void comparability_add_workers(struct buffer *out, const struct comparison *comparison);

/* Writes a warning for each difference. The caller frees `difference`. */
struct comparability comparability_check(const struct breakdown *operations,
                                         struct comparison *comparison);

#endif
