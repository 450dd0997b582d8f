/* The lines that introduce a source to people, from its `profile` and `device` records. */
#ifndef FACTS_H
#define FACTS_H

#include "report.h"

/* Appends escaped lines, such as "Device: 2 × NVIDIA H100, 132 SMs", each with its newline. */
void facts_write(struct buffer *out, const struct source *source);

/* Removes the first line. False when there is none. */
bool facts_take_line(struct text *facts, struct text *line);

#endif
