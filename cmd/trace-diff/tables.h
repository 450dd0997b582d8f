/* The parts of the report that only present what the others have worked out. */
#ifndef TABLES_H
#define TABLES_H

#include "groups.h"
#include "regression.h"

struct analysis {
    struct totals totals;
    struct breakdown operations, layers;
    struct groups groups;
    struct comparability comparability;
    struct gate gate;
};

/* `verdict`. */
void sentences_write(const struct analysis *analysis, struct comparison *comparison);

/* `leads`, and a sentence on the first of them, if there is any. */
void bug_reports_write(const struct groups *groups, struct comparison *comparison);
void bug_reports_add_sentence(struct buffer *out, const struct groups *groups,
                              const struct comparison *comparison);

/* `gap_kernels` and `kernels`; `gap_stacks` and `stacks`. */
void listings_write_kernels(const struct breakdown *operations, struct comparison *comparison);
void listings_write_stacks(const struct breakdown *operations, struct comparison *comparison);

void views_write(const struct analysis *analysis, struct comparison *comparison);

#endif
