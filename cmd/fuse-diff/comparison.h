/* Aligns a typical layer or step of each side, and follows what differs through all the others. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "alignment.h"
#include "recording.h"

/* Equal blocks of the typical alignment that are not pairs. The tables call it a finding. */
struct mismatch {
    const struct block *block; /* the first of them */
    int64_t sites;             /* how many */

    /* Over the whole recording; zero for a side that has no kernels in the block. */
    struct recurrence {
        int64_t groups; /* layers or steps that show it */
        int64_t sites, ns, net_ns;
        const struct sequence *latest;
    } on[SIDE_COUNT];
};

struct comparison_side {
    const struct side *metadata;
    const struct recording *recording;
    enum unit unit;
    const struct sequences *sequences;
    const struct sequence *typical; /* NULL if either side has no kernels */
    int64_t examined, matched;      /* groups that were aligned, and that mostly found partners */
    int64_t covered;                /* kernels that have a partner, or are part of a mismatch */
};

struct comparison {
    const struct sides *sides;
    struct comparison_side of[SIDE_COUNT];
    struct alignment alignment;  /* empty if either side is */
    struct mismatch *mismatches; /* fusions first, and then by launches; numbered from 1 */
    size_t mismatch_count, fusion_count;

    struct intern ids, keys;
    struct buffer key;
};

/* The recordings must be finished. */
void comparison_make(struct comparison *comparison, const struct sides *sides,
                     struct recording recordings[SIDE_COUNT], bool whole_step);

/* Whether net time differs from the summed durations, and so is the one to show. */
static inline bool comparison_shows_net(const struct comparison *comparison)
{
    struct amount a = comparison->of[SIDE_A].recording->by[UNIT_STEP].total;
    struct amount b = comparison->of[SIDE_B].recording->by[UNIT_STEP].total;

    return amount_net(a) != a.ns || amount_net(b) != b.ns;
}

#endif
