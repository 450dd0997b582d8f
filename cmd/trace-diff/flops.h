#ifndef FLOPS_H
#define FLOPS_H

#include "base/text.h"

/* Multiplications and additions; or 0 unless it is a matrix multiply whose shape fits. */
double flops_of_call(struct text op, struct text shape, struct text types);

#endif
