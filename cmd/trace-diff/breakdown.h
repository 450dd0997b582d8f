/* The buckets of both sides, gathered into rows by some key, judged, and put in order of gap. */
#ifndef BREAKDOWN_H
#define BREAKDOWN_H

#include "comparison.h"

struct breakdown {
    enum bucketing bucketing;
    struct gap_row *rows;
    size_t count, capacity;
    uint32_t *row_of_bucket[SIDE_COUNT]; /* NO_ROW for a bucket that is left out */
    struct intern keys;
};

#define NO_ROW UINT32_MAX

/* How buckets are gathered into rows. */
struct grouping {
    enum bucketing bucketing;
    enum trait trait; /* whose text is the key, unless there is an add_key() */

    /* Appends the key of a bucket that counts, or returns false to leave it out. */
    bool (*add_key)(struct buffer *key, const struct run *run, const struct bucket *bucket,
                    const void *context);
    const void *context;
};

void breakdown_make(struct breakdown *breakdown, struct comparison *comparison,
                    struct grouping grouping);
void breakdown_free(struct breakdown *breakdown);

/* For tables of kernels: appends the JSON key of the row for this role, if it stands apart. */
bool breakdown_set_apart(struct buffer *key, const struct bucket *bucket);

#endif
