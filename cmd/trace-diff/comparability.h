/* Whether the two runs did the same work, so that their times can be compared. */
#ifndef COMPARABILITY_H
#define COMPARABILITY_H

#include "breakdown.h"

struct comparability {
    const char *difference; /* the first way in which they are not alike; empty if they are */
    bool shapes_differ;     /* too much for rows by shape to meet */
};

/* Sets `workers` and `workers_differ`. Call it before any breakdown is made, since statuses depend
 * on it. */
void comparability_count_workers(struct comparison *comparison);

/* Writes a warning for each difference. */
struct comparability comparability_check(const struct breakdown *operations,
                                         struct comparison *comparison);

#endif
