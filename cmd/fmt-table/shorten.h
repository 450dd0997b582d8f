/* Makes a name fit a width, giving up first what says least about a C++ function. */
#ifndef SHORTEN_H
#define SHORTEN_H

#include "base/buffer.h"

/* The name is escaped already. */
void shorten(struct buffer *out, struct text name, size_t width);

/* Whether a byte can be part of an identifier. */
static inline bool shorten_in_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           (unsigned char)c >= 0x80;
}

#endif
