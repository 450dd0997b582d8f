/* The kernels and Python stacks of each operation: in full, and cut down to the largest gaps. */
#ifndef LISTINGS_H
#define LISTINGS_H

#include "breakdown.h"

void listings_write_kernels(const struct breakdown *operations, struct comparison *comparison);
void listings_write_stacks(const struct breakdown *operations, struct comparison *comparison);

#endif
