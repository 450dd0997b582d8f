/* What makes the candidate's typical step, or its kernel time, longer. */
#ifndef CAUSE_H
#define CAUSE_H

#include "breakdown.h"

/* The part of the wall time that grew most: one from STEP_COMPUTING to STEP_IDLE. */
enum step_measure cause_of_longer_step(const struct comparison *comparison);

/*
 * Appends a clause such as "; the main cause is the host (+2.000 ms)". The part is one of those
 * above, or STEP_KERNELS. Nothing is appended if that part did not grow.
 */
void cause_add(struct buffer *out, enum step_measure part, const struct comparison *comparison,
               const struct breakdown *operations);

#endif
