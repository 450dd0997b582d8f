/* What weakens a comparison of two results, and what keeps the gate from judging them. */
#ifndef CAVEATS_H
#define CAVEATS_H

#include "match.h"

void caveats_write(const struct match *match, struct writer *writer);

/* Why the sides are not alike, or "". */
const char *caveats_difference(const struct match *match);

#endif
