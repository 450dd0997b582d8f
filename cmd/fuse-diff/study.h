/* Aligns a typical layer or step of each side, and follows what differs through all the others. */
#ifndef STUDY_H
#define STUDY_H

#include "align.h"
#include "recording.h"

/* Blocks of the typical alignment that are alike, other than pairs. */
struct finding {
    const struct block *block; /* the first of them */
    int64_t sites;             /* how many */

    /* Over the whole recording; zero for a side that has no kernels in the block. */
    struct recurrence {
        int64_t groups; /* layers or steps that show it */
        int64_t sites, ns, net_ns;
        const struct sequence *latest;
    } on[SIDE_COUNT];
};

struct study_side {
    const struct side *facts;
    const struct recording *recording;
    enum unit unit;
    const struct sequences *sequences;
    const struct sequence *typical; /* NULL if either side has no kernels */
    int64_t examined, matched;      /* groups that were aligned, and that mostly found partners */
    int64_t covered;                /* kernels that have a partner, or are part of a finding */
};

struct study {
    struct study_side of[SIDE_COUNT];
    struct alignment alignment; /* empty if either side is */
    struct finding *findings;   /* fusions first, and then by launches; numbered from 1 */
    size_t finding_count, fusion_count;
    size_t *finding_numbers; /* for each block; 0 for a pair */

    struct intern ids, keys;
    struct buffer key;
};

/* The recordings must be finished. */
void study_make(struct study *study, const struct sides *sides,
                struct recording recordings[SIDE_COUNT], bool whole_step);

void study_free(struct study *study);

/* Whether net time differs from the summed durations, and so is the one to show. */
static inline bool study_shows_net(const struct study *study)
{
    return study->of[SIDE_A].recording->has_overlaps || study->of[SIDE_B].recording->has_overlaps;
}

/* How many more launches the one side has for it in the typical group. */
static inline int64_t finding_launches(const struct finding *finding)
{
    const struct block *block = finding->block;
    int apart = block_apart(block);

    return finding->sites * (int64_t)(block->count[apart] - block->count[!apart]);
}

#endif
