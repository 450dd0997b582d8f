/* Names the cause of a slowdown, and chooses the metric by which the gate judges two runs. */
#ifndef REGRESSION_H
#define REGRESSION_H

#include "comparability.h"
#include "totals.h"

/* The part of the wall time that grew most: one from STEP_COMPUTING to STEP_IDLE. */
enum step_measure cause_of_longer_step(const struct comparison *comparison);

/*
 * Appends a clause such as "; the main cause is the host (+2.000 ms)". The part is one of those
 * above, or STEP_KERNELS. Nothing is appended if that part did not grow.
 */
void cause_add(struct buffer *out, enum step_measure part, const struct comparison *comparison,
               const struct breakdown *operations);

/* Does nothing without --fail-over. Dies if the runs cannot be judged. */
void regression_judge(struct gate *gate, const struct comparison *comparison,
                      const struct totals *totals, const struct breakdown *operations,
                      const struct comparability *comparability);

#endif
