/* Numbers to and from decimal text. Integers never pass through a double. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include "base/text.h"

/* Room for any number that this module formats. */
enum { NUMBER_SIZE = 32 };

/* These return the length, and may write no NUL. A real must be finite, and reads back exactly. */
size_t number_format_int(char *out, int64_t value);
size_t number_format_real(char *out, double value);

enum number_result { NUMBER_EXACT, NUMBER_ROUNDED, NUMBER_TOO_LARGE, NUMBER_INVALID };

/*
 * Reads the whole text as a decimal, with optional sign, fraction and exponent, times 10^`scale`:
 * "100.7" at scale 3 is 100700. Digits left over are rounded, halves away from zero.
 */
enum number_result number_parse_scaled(struct text text, int scale, int64_t *value);

/* Each is false unless the whole text is what it expects. */
bool number_parse_int(struct text text, int64_t *value);
bool number_parse_real(struct text text, double *value);
bool number_parse_size(struct text text, int64_t *bytes);     /* 4096, 64K, 1.5G: powers of 1024 */
bool number_parse_duration(struct text text, int64_t *nanos); /* 10ns, 2.5us, 3ms, 1s, 0 */

_Noreturn void number_overflow(void);

/* Adds to a total, and dies rather than let it wrap. */
static inline void number_add(int64_t *total, int64_t amount)
{
    if (__builtin_add_overflow(*total, amount, total))
        number_overflow();
}

static inline int64_t number_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t number_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The ending of a counted noun: "%d range%s". */
static inline const char *number_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

#endif
