/*
 * A pipe's busy time or a path's bytes, for a row that lacks them: that of an older stream, or of a
 * CSV file with shares alone. It multiplies medians or means, and so is only near the true figure.
 */
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include "result.h"

/* The topic's first quantity, or NAN. */
double estimate_of(const struct kernel *kernel, enum topic_id topic, const struct figure *figure);

#endif
