/* The Makefile includes this before every source file. */
#ifndef BASE_PRELUDE_H
#define BASE_PRELUDE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* -1, 0 or 1, as qsort() wants it. Each argument is evaluated twice. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For the few inner loops where the compiler's own choice is measurably worse. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Threads slow each other down if one writes within this many bytes of what another uses. */
enum { CACHE_LINE = 64 };

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* For times and counts, see number_min() and number_max(). */
static inline size_t size_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* These overrun their target or hide a failure. Use buffer.h and number.h. */
#undef strcpy
#undef strcat
#undef sprintf
#undef strtok
#undef atoi
#undef atol
#define strcpy(...) banned_strcpy
#define strcat(...) banned_strcat
#define sprintf(...) banned_sprintf
#define strtok(...) banned_strtok
#define atoi(...) banned_atoi
#define atol(...) banned_atol

#endif
