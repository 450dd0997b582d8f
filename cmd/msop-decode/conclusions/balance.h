/* Whether a kernel's blocks take about the same time. A block ends with its slowest sub-core. */
#ifndef MSOP_DECODE_BALANCE_H
#define MSOP_DECODE_BALANCE_H

#include "../read/durations.h"

/* False if a block seems to outlast the task by far, as in early files. `task_ns` is 0 if unknown.
 */
bool blocks_fit_task(const struct durations *durations, double task_ns);

/* Appends the noun and the slowest block's number, linked to that block's durations. */
void say_slowest_block(struct buffer *out, struct buffer *links, const char *noun,
                       const struct durations *durations);

/* Appends the verdict's sentence, if there are blocks to compare. */
void say_balance(struct buffer *out, struct buffer *links, const struct durations *durations,
                 double task_ns);

#endif
