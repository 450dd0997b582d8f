/* The verdict: what limits the operator, what to try, and then the figures behind that. */
#ifndef MSOP_DECODE_VERDICT_H
#define MSOP_DECODE_VERDICT_H

#include "../tables/summary.h"

/* Writes the table `verdict` and its view, unless the launch holds no measurement of a kernel. */
void write_verdict(struct summary *summary);

#endif
