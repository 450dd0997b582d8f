/* The lines that introduce a source to people, from its `profile` and `device` records. */
#ifndef INTRODUCTION_H
#define INTRODUCTION_H

#include "sources.h"

/* Appends escaped lines, such as "Device: 2 × NVIDIA H100, 132 SMs", each with its newline. */
void introduction_write(struct buffer *out, const struct source *source);

/* Removes the first line. False when there is none. */
bool introduction_take_line(struct text *lines, struct text *line);

#endif
