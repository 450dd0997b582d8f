/* How much of the runs the mismatches speak for. Both sides must have a typical group. */
#ifndef COVERAGE_H
#define COVERAGE_H

#include "comparison.h"

/* Whether every kernel of both sides has a partner, or is part of a mismatch. */
bool coverage_is_whole(const struct comparison *comparison);

/* Whether the mismatches were looked for in the whole of every group. */
bool coverage_has_all_groups(const struct comparison *comparison);

/* Appends how many kernels are covered and where the others are, unless all are covered. */
void coverage_add_sentence(struct buffer *out, const struct comparison *comparison);

#endif
