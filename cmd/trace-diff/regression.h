/* Chooses the metric by which the gate judges two runs, and names the cause of a failure. */
#ifndef REGRESSION_H
#define REGRESSION_H

#include "comparability.h"
#include "totals.h"

/* Does nothing without --fail-over. Dies if the runs cannot be judged. */
void regression_judge(struct gate *gate, const struct comparison *comparison,
                      const struct totals *totals, const struct breakdown *operations,
                      const struct comparability *comparability);

#endif
