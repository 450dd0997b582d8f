/*
 * Finds the member that its peers wait for. That is the one which spends least time in collectives
 * of any group: a member that is late only because it waited for another spends as much as the
 * rest.
 */
#ifndef RANKS_STRAGGLER_H
#define RANKS_STRAGGLER_H

#include "ranks/skew.h"

/* In order of how much they say. */
enum outcome {
    OUTCOME_NO_PEERS,
    OUTCOME_BALANCED,
    OUTCOME_LATE_START, /* one step was recorded, and all the wait is for its start */
    OUTCOME_NOISY,      /* the wait is large, but no larger than chance makes it */
    OUTCOME_STRAGGLER,
};

struct straggler {
    enum outcome outcome;
    bool has_pipeline;
    bool is_unexplained;       /* its peers wait much longer, and it is not shown to be why */
    size_t member;             /* the one that is waited for most */
    size_t *peers, peer_count; /* the others of its set */
    size_t *also_late, also_late_count;
    size_t periods; /* the steps, or equal parts of the run, that it was judged over */

    /* Of a typical step, or of the run if the member has no steps. */
    double step_ns, wait_ns; /* how much longer than it the median peer is in collectives */
    double start_ns;         /* how much later than the median peer it began */

    /* The longest wait that was set aside because it did not recur; 0 if none. */
    double lone_wait_ns;
    size_t lone_member;
};

void straggler_find(struct straggler *straggler, const struct skew *skew);
void straggler_free(struct straggler *straggler);

#endif
