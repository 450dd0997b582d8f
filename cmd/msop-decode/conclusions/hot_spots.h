/* The verdict's sentences about the code. Each appends nothing if the profile lacks the figures. */
#ifndef MSOP_DECODE_HOT_SPOTS_H
#define MSOP_DECODE_HOT_SPOTS_H

#include "../read/code_replays.h"

/* The commonest reason for a stall, its share, and the line where it is commonest. */
void say_main_stall(struct buffer *out, const struct code_replays *replays);

/* The source line with the most samples of its own, else cycles, else executions. */
void say_hottest_line(struct buffer *out, const struct code *code);

#endif
