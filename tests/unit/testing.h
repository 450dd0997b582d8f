/* What every unit test needs: cmocka, assertions on texts, and repeatable random numbers. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include "base/buffer.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_text_equal(actual, expected) check_text(actual, expected, __FILE__, __LINE__)
#define assert_text_is(actual, string) assert_text_equal(actual, text_of(string))

static inline void check_text(struct text actual, struct text expected, const char *file, int line)
{
    size_t same = 0;

    if (text_equal(actual, expected))
        return;
    while (same < actual.size && same < expected.size && actual.data[same] == expected.data[same])
        same++;
    print_error("from byte %zu: got '%.*s', expected '%.*s'\n", same,
                TEXT_BRIEF(text_after(actual, same)), TEXT_BRIEF(text_after(expected, same)));
    _fail(file, line);
}

/* SplitMix64, from a fixed seed, so that a failure can be repeated. */
static inline uint64_t random_bits(void)
{
    static uint64_t counter;
    uint64_t bits = counter += UINT64_C(0x9e3779b97f4a7c15);

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline size_t random_below(size_t limit)
{
    return (size_t)(random_bits() % limit);
}

#define RANDOM_ITEM(array) ((array)[random_below(COUNT_OF(array))])

/* Of either sign, and as likely to be short as long. */
static inline int64_t random_int(void)
{
    int64_t bits = (int64_t)random_bits();

    return bits >> random_below(64);
}

static inline void add_random_bytes(struct buffer *out, size_t count)
{
    while (count-- > 0)
        buffer_add_char(out, (char)random_bits());
}

static inline void add_repeated(struct buffer *out, const char *string, size_t count)
{
    while (count-- > 0)
        buffer_add_string(out, string);
}

#endif
