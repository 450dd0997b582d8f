/* One row of a comparison: its time on each side, the gap between them, and its status. */
#ifndef DIFF_GAP_H
#define DIFF_GAP_H

#include "diff/sides.h"

/* A row is slower or faster only if its times are further apart than this. */
#define GAP_LEAST_RATIO 1.1

/* The sorts of work that are judged apart from each other. */
enum role { ROLE_KERNEL, ROLE_COLLECTIVE, ROLE_COPY };

enum status { SLOWER, FASTER, SIMILAR, A_ONLY, B_ONLY, STATUS_COUNT };

extern const char *const status_names[STATUS_COUNT];

struct gap_side {
    struct amount amount;
    double ns_per_step;                 /* net */
    struct spread steps;                /* its net time in each */
    struct spread summed;               /* its summed durations in each */
    int64_t step, step_ns, step_net_ns; /* while the log is read */
};

struct gap_row {
    struct text key;
    uint32_t id;
    enum role role; /* of its first cell */
    struct gap_side of[SIDE_COUNT];
    double gap;   /* of net time per step */
    bool matters; /* the gap is over 0.5% of the kernel time */
    enum status status;
    bool is_ambiguous; /* the gap comes from concurrency or the number of GPUs, so no side wins */
};

/*
 * Names the first few notable rows, as in "attention +1.2 ms (2.5×)". Each of the `count` items has
 * this `size`, and begins with a row.
 */
void gaps_add_sentence(struct buffer *text, const void *rows, size_t count, size_t size,
                       const struct sides *sides);

/* Sets the gap and the status. `whole_ns` is the larger side's time in all rows. */
void gap_judge(struct gap_row *row, double whole_ns);

/* For qsort(): the largest gap first. */
int gaps_compare(const void *first, const void *second);

/* Whether their ranges overlap, without outliers. False if either has too few steps to tell. */
bool spreads_overlap(const struct spread *a, const struct spread *b);

static inline bool gap_is_one_sided(const struct gap_row *row)
{
    return row->status == A_ONLY || row->status == B_ONLY;
}

/* Whether it is worth naming. Collectives are not, since their time is partly waiting. */
static inline bool gap_is_notable(const struct gap_row *row)
{
    return row->status != SIMILAR && row->matters && row->role != ROLE_COLLECTIVE;
}

#endif
