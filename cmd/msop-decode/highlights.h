/* For the verdict. Each appends one sentence, or returns false and appends nothing. */
#ifndef MSOP_DECODE_HIGHLIGHTS_H
#define MSOP_DECODE_HIGHLIGHTS_H

#include "launch.h"

/* The commonest reason for a stall, its share, and the line where it is commonest. */
bool highlight_stall(struct launch *launch, struct buffer *out);

/* The source line with the most samples of its own, else cycles, else executions. */
bool highlight_line(struct launch *launch, struct buffer *out);

#endif
