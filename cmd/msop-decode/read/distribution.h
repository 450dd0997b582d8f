/* Figures to be summed up as least, median, mean and most. All zero is empty. */
#ifndef MSOP_DECODE_DISTRIBUTION_H
#define MSOP_DECODE_DISTRIBUTION_H

#include "base/intern.h"

struct distribution {
    struct text name;
    uint32_t scope; /* as in intern.h */
    size_t count, capacity;
    double *values;                /* the owner frees them */
    double min, median, mean, max; /* set by sorting */
};

void distribution_add(struct distribution *distribution, double value);
void distribution_sort(struct distribution *distribution);

/* The value that this share of a sorted distribution lies below, interpolated; NAN if empty. */
double distribution_quantile(const struct distribution *distribution, double share);

struct distributions {
    struct distribution *items; /* in order of first appearance */
    size_t count, capacity;
    struct intern names;
};

/* Adds to the distribution with this scope and name, and returns its index. */
uint32_t distributions_add(struct distributions *set, uint32_t scope, struct text name,
                           double value);
void distributions_sort(struct distributions *set);
void distributions_free(struct distributions *set);

#endif
