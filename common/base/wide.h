/*
 * Sixteen bytes at a time, in the compiler's generic vectors: SSE2 on x86, NEON on Arm, and plain
 * words elsewhere.
 */
#ifndef BASE_WIDE_H
#define BASE_WIDE_H

#include "base/word.h"

enum { WIDE_SIZE = 16 };

/* A comparison gives a lane of all ones where it holds, and of zeros elsewhere. */
typedef signed char wide __attribute__((vector_size(WIDE_SIZE)));

static inline wide wide_load(const char *at)
{
    wide bytes;

    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

static inline bool wide_any(wide lanes)
{
    return word_load((const char *)&lanes) | word_load((const char *)&lanes + 8);
}

/* The index of the first lane that is not zero. There must be one. */
static inline size_t wide_first(wide lanes)
{
    uint64_t low = word_load((const char *)&lanes), high = word_load((const char *)&lanes + 8);

    /* No branch, which would go wrong as often as the lengths of strings change. */
    return word_first(low | (high & -(uint64_t)!low)) + 8 * (size_t)!low;
}

/* What a JSON string cannot hold unexamined: quotes, backslashes, controls and non-ASCII. */
static inline wide wide_special(wide bytes)
{
    return (bytes == '"') | (bytes == '\\') | (bytes < ' ');
}

/* There must be such a byte, and 15 more must be readable after it. */
static inline const char *wide_find_special(const char *at)
{
    wide marks;

    while (!wide_any(marks = wide_special(wide_load(at))))
        at += WIDE_SIZE;
    return at + wide_first(marks);
}

#endif
