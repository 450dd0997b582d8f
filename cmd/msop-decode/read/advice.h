/* The profiler's own advice, which it repeats for every block and in every replay. */
#ifndef MSOP_DECODE_ADVICE_H
#define MSOP_DECODE_ADVICE_H

#include "launch.h"

/* Adds each distinct line to `lines`. Returns the number of pieces of an unknown form. */
int64_t advice_read(struct intern *lines, struct launch *launch);

#endif
