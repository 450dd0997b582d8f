/*
 * Sixteen bytes at a time, in the compiler's generic vectors: SSE2 on x86, NEON on Arm, and plain
 * words elsewhere.
 */
#ifndef BASE_WIDE_H
#define BASE_WIDE_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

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

/*
 * Each takes the lanes of a comparison. wide_bits() gives a bit for each, the first lowest. For
 * wide_first(), the comparison must hold in one of them.
 */
#ifdef __SSE2__
static inline uint32_t wide_bits(wide lanes)
{
    return (uint32_t)_mm_movemask_epi8((__m128i)lanes);
}

static inline bool wide_any(wide lanes)
{
    return wide_bits(lanes);
}

static inline size_t wide_first(wide lanes)
{
    return (unsigned)__builtin_ctz(wide_bits(lanes));
}
#else
static inline uint32_t wide_bits(wide lanes)
{
    const uint64_t bits = UINT64_C(0x8040201008040201);
    uint64_t low = word_load((const char *)&lanes), high = word_load((const char *)&lanes + 8);

    /* The product's top byte is the sum of all eight. */
    return (uint32_t)((low & bits) * WORD_OF(1) >> 56 | (high & bits) * WORD_OF(1) >> 56 << 8);
}

static inline bool wide_any(wide lanes)
{
    return word_load((const char *)&lanes) | word_load((const char *)&lanes + 8);
}

static inline size_t wide_first(wide lanes)
{
    uint64_t low = word_load((const char *)&lanes), high = word_load((const char *)&lanes + 8);

    /* No branch, which would go wrong as often as the lengths of strings change. */
    return word_first(low | (high & -(uint64_t)!low)) + 8 * (size_t)!low;
}
#endif

static inline bool wide_all(wide lanes)
{
    return wide_bits(lanes) == 0xffff;
}

static inline wide wide_digits(wide bytes)
{
    return (bytes > '0' - 1) & ('9' + 1 > bytes);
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
