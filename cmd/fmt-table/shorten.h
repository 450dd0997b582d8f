/* Makes a name fit a width, giving up first what says least about a C++ function. */
#ifndef SHORTEN_H
#define SHORTEN_H

#include "base/buffer.h"

/* The name is escaped already. */
void shorten(struct buffer *out, struct text name, size_t width);

/* Drops only what never tells two kernels apart to the eye, such as namespaces. */
void shorten_lightly(struct buffer *out, struct text name);

#endif
