/*
 * How a measure of the typical step differs between the sides, and how much of that may be noise.
 * trace-diff(1) describes the method.
 */
#ifndef GROWTH_H
#define GROWTH_H

#include "diff/gate.h"
#include "step_times.h"

/* All zero if a side has no kernel. */
struct growth growth_of(const struct steps *a, const struct steps *b, enum step_measure measure);

#endif
