/* What to try next, for each thing that can limit a run. */
#ifndef ADVICE_H
#define ADVICE_H

#include "draft.h"

void say_advice(struct draft *draft);

#endif
