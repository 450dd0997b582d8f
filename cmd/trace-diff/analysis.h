/* The results of the comparison, and the tables that show them. See trace-diff(1). */
#ifndef ANALYSIS_H
#define ANALYSIS_H

#include "comparability.h"
#include "groups.h"
#include "path_gaps.h"
#include "totals.h"

struct analysis {
    struct totals totals;
    struct breakdown operations; /* A key is the name of a class. */
    struct breakdown layers;     /* A key is JSON: a number, or a string such as "(no layer)". */
    struct groups groups;
    struct comparability comparability;
    struct path_gaps paths;
    struct gate gate;
};

/*
 * Sets `workers`, `unranked`, `remedy` and `ranks_no_row`. Call it before any breakdown is made,
 * since statuses depend on them.
 */
void work_amount_check(struct comparison *comparison);

/* Does nothing without --fail-over. Dies if the runs cannot be judged. */
void regression_judge(struct analysis *analysis, const struct comparison *comparison);

/* `verdict`. */
void sentences_write(const struct analysis *analysis, struct comparison *comparison);

/* `operations`, `all_steps`, `slower`, `faster` and `similar`; `cpu_ops`; `collectives`. */
void operations_write(const struct breakdown *operations, struct comparison *comparison);
void operations_write_cpu_ops(const struct breakdown *operations, struct comparison *comparison);
void operations_write_collectives(struct comparison *comparison);

/* `leads`, and a sentence on the first of them, if there is any. */
void bug_reports_write(const struct groups *groups, struct comparison *comparison);
void bug_reports_add_sentence(struct buffer *out, struct buffer *links, const struct groups *groups,
                              const struct comparison *comparison);

/* `gap_kernels` and `kernels`; `gap_stacks` and `stacks`. */
void listings_write_kernels(const struct breakdown *operations, struct comparison *comparison);
void listings_write_stacks(const struct breakdown *operations, struct comparison *comparison);

void layers_make(struct breakdown *layers, struct comparison *comparison);
bool layers_found(const struct breakdown *layers); /* on either side */

/* `layers`. With --layers, also the tables that select from it, and a sentence. */
void layers_write(const struct breakdown *layers, struct comparison *comparison);
void layers_add_sentence(struct buffer *out, const struct breakdown *layers,
                         const struct comparison *comparison);

void views_write(const struct analysis *analysis, struct comparison *comparison);

#endif
