/*
 * Eight bytes at a time, in portable C. A word's lowest byte is the first in memory. A "marks"
 * word has the top bit set in the first byte that matches; later bytes may be marked wrongly.
 */
#ifndef BASE_WORD_H
#define BASE_WORD_H

#define WORD_OF(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

static inline uint64_t word_load(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

static inline void word_store(char *at, uint64_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    memcpy(at, &word, sizeof word);
}

/* A mask of the first `count` bytes. */
static inline uint64_t word_mask(size_t count)
{
    return count >= 8 ? UINT64_MAX : (UINT64_C(1) << (8 * count)) - 1;
}

/* The index of the first marked byte. There must be one. */
static inline size_t word_first(uint64_t marks)
{
    return (size_t)__builtin_ctzll(marks) / 8;
}

static inline uint64_t word_marks_non_digit(uint64_t word)
{
    return ((word - WORD_OF('0')) | (word + WORD_OF(0x7f - '9')) | word) & WORD_OF(0x80);
}

/* The value of the first `count` bytes (1 to 8), which are digits. */
static inline uint64_t word_digits_value(uint64_t word, size_t count)
{
    word = (word << (64 - 8 * count)) & WORD_OF(0x0f);
    word = (word * (10 << 8 | 1) >> 8) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (100 << 16 | 1) >> 16) & UINT64_C(0x0000ffff0000ffff);
    return word * (UINT64_C(10000) << 32 | 1) >> 32;
}

#endif
