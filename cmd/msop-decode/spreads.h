/* Figures gathered by name, to be summed up as least, median and most. All zero is empty. */
#ifndef MSOP_DECODE_SPREADS_H
#define MSOP_DECODE_SPREADS_H

#include "base/intern.h"

struct spread {
    struct text name;
    uint32_t scope; /* as in intern.h */
    size_t count, capacity;
    double *values;
    double min, median, max; /* set by spreads_settle() */
};

struct spreads {
    struct spread *items; /* in order of first appearance */
    size_t count, capacity;
    struct intern names;
};

/* Returns the index of the spread that took the value. */
uint32_t spreads_add(struct spreads *spreads, uint32_t scope, struct text name, double value);
void spreads_settle(struct spreads *spreads);
void spreads_free(struct spreads *spreads);

double spread_mean(const struct spread *spread);

void sort_values(double *values, size_t count);

/* The value that this share of them lie below, interpolated. There must be some. */
double quantile(const double *sorted, size_t count, double share);

/* Drops the digits that the profiler's 32-bit floats never had. */
double seven_digits(double value);

#endif
