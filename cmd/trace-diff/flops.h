/* The arithmetic in one call of a matrix multiply. */
#ifndef FLOPS_H
#define FLOPS_H

#include "base/text.h"

/* Multiplications and additions; or 0 for any other operator, or for a shape that does not fit. */
double flops_of_call(struct text op, struct text shape, struct text types);

#endif
