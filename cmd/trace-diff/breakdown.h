/* The cells of both sides, gathered into rows by some key, judged, and put in order of gap. */
#ifndef BREAKDOWN_H
#define BREAKDOWN_H

#include "comparison.h"

enum status { SLOWER, FASTER, SIMILAR, A_ONLY, B_ONLY, STATUS_COUNT };

extern const char *const status_names[STATUS_COUNT];

struct tally {
    struct amount amount;
    double ns_per_step;                 /* net */
    struct spread steps;                /* its net time in each */
    struct spread summed;               /* its summed durations in each */
    int64_t step, step_ns, step_net_ns; /* while the log is read */
};

struct row {
    struct text key;
    uint32_t id;
    enum role role; /* of its first cell */
    struct tally of[SIDE_COUNT];
    double gap;   /* of net time per step */
    bool matters; /* the gap is more than a trifle of the kernel time */
    enum status status;
    bool is_ambiguous; /* the gap comes from concurrency or the number of GPUs, so no side wins */
};

struct breakdown {
    enum cube_kind cube;
    struct row *rows;
    size_t count, capacity;
    uint32_t *row_of_cell[SIDE_COUNT]; /* NO_ROW for a cell that is left out */
    struct intern keys;
};

#define NO_ROW UINT32_MAX

struct grouping {
    enum cube_kind cube;

    /* Appends the key of a cell that counts, or returns false to leave it out. */
    bool (*add_key)(struct buffer *key, const struct ledger *ledger, const struct cell *cell,
                    const void *context);
    const void *context;
};

void breakdown_make(struct breakdown *breakdown, struct comparison *comparison,
                    struct grouping grouping);
void breakdown_free(struct breakdown *breakdown);

/* For tables of kernels: appends the JSON key of the row for this role, if it stands apart. */
bool breakdown_set_apart(struct buffer *key, const struct cell *cell);

/* Sets the gap and the status from the tallies. `whole_ns` is the larger side's time in all rows.
 */
void row_judge(struct row *row, double whole_ns);

/* For qsort(): the largest gap first. */
int rows_compare(const void *first, const void *second);

/* Whether both have enough steps to show their noise, and their ranges overlap but for odd steps.
 */
bool spreads_overlap(const struct spread *a, const struct spread *b);

static inline bool row_is_one_sided(const struct row *row)
{
    return row->status == A_ONLY || row->status == B_ONLY;
}

/* Whether it is worth naming. Collectives are not, since their time is partly waiting. */
static inline bool row_is_a_gap(const struct row *row)
{
    return row->status != SIMILAR && row->matters && row->role != ROLE_COLLECTIVE;
}

#endif
