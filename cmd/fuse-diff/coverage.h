/* How much of the runs the findings speak for. Both sides must have a typical group. */
#ifndef COVERAGE_H
#define COVERAGE_H

#include "study.h"

/* Whether every kernel of both sides has a partner, or is part of a finding. */
bool coverage_is_whole(const struct study *study);

/* Whether the findings were looked for in the whole of every group. */
bool coverage_has_all_groups(const struct study *study);

/* Appends how many kernels are covered and where the others are, unless all are covered. */
void coverage_add_sentence(struct buffer *out, const struct study *study);

#endif
