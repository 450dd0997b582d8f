/*
 * Estimates a pipe's busy time or a path's bytes, which older streams and some CSV files lack. It
 * multiplies medians or means, and so is only near the true figure.
 */
#ifndef ESTIMATE_H
#define ESTIMATE_H

#include "result.h"

/* The topic's first quantity, or NAN. */
double estimate_of(const struct kernel *kernel, enum topic_id topic, const struct figure *figure);

#endif
