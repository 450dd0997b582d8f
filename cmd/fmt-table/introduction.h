/* The lines that introduce a source to people, from its `profile` and `device` records. */
#ifndef INTRODUCTION_H
#define INTRODUCTION_H

#include "sources.h"

/* Adds escaped lines, such as "Device: 2 × NVIDIA H100, 132 SMs", which are never freed. */
void introduction_add_lines(struct list *lines, const struct source *source);

#endif
