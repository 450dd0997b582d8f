/* What to try next, for each thing that can limit a run. */
#ifndef ADVICE_H
#define ADVICE_H

#include "sentence.h"

void say_advice(struct verdict *verdict);

#endif
