/* Whether a kernel's blocks take about the same time. */
#ifndef MSOP_DECODE_BALANCE_H
#define MSOP_DECODE_BALANCE_H

#include "durations.h"

/* Appends the verdict's sentence, if there are blocks to compare. `task_ns` is 0 if unknown. */
void balance_say(struct buffer *out, const struct durations *durations, int64_t task_ns);

#endif
