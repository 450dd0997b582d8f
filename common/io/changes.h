/*
 * Packs a series of structures that change little from one to the next. Of each 64-bit word, only
 * the low bytes up to the highest that changed are kept. Packer and reader each have a copy of the
 * latest structure, which starts as all zero. Its size is a multiple of eight.
 */
#ifndef IO_CHANGES_H
#define IO_CHANGES_H

#include "base/word.h"

/* The most that packing a structure writes. Reading may look at eight bytes past its end. */
#define CHANGES_ROOM(size) ((size) + (size) / 8)

/* Returns the end of what it wrote. */
static inline char *changes_pack(char *to, void *latest, const void *next, size_t size)
{
    char *counts = to;

    to += size / 8;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = word_load((const char *)next + at);
        uint64_t change = word ^ word_load((char *)latest + at);
        int count = (71 - __builtin_clzll(change | 1)) / 8 - !change;

        word_store((char *)latest + at, word);
        word_store(to, change);
        to += count;
        *counts++ = (char)count;
    }
    return to;
}

/* Makes `latest` the next structure, and returns the end of what it read. */
static inline const char *changes_apply(const char *from, void *latest, size_t size)
{
    const char *counts = from;

    from += size / 8;
    for (char *word = latest; word < (char *)latest + size; word += 8) {
        size_t count = (size_t)*counts++;

        word_store(word, word_load(word) ^ (word_load(from) & word_mask(count)));
        from += count;
    }
    return from;
}

#endif
