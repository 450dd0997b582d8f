/* Makes a name fit a width, giving up first what says least about a C++ function. */
#ifndef TEXT_SHORTEN_H
#define TEXT_SHORTEN_H

#include "base/buffer.h"

/* For a column, whose names often differ only at the end. The name is escaped already. */
void shorten(struct buffer *out, struct text name, size_t width);

/* The same, except that a name which is still too wide loses its end, and "…" follows `width`. */
void shorten_for_sentence(struct buffer *out, struct text name, size_t width);

/* Drops only what never tells two kernels apart to the eye, such as namespaces. */
void shorten_lightly(struct buffer *out, struct text name);

#endif
