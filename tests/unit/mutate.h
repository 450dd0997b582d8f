/* Small random damage to JSON text, of the sort that leaves it nearly or still sound. */
#ifndef TESTS_MUTATE_H
#define TESTS_MUTATE_H

#include "testing.h"

/* Inserts, removes or replaces one byte. */
static inline void mutate(struct buffer *text)
{
    static const char likely[] = "{}[]\",:\\ \t\r-+.eE019ntu\x80\xc3";
    char *end = buffer_reserve(text, 1), *at = text->data + random_below(text->size + 1);
    size_t choice = at == end ? 0 : random_below(3);

    if (choice == 0) {
        memmove(at + 1, at, (size_t)(end - at));
        text->size++;
    }
    if (choice == 1) {
        memmove(at, at + 1, (size_t)(end - at) - 1);
        text->size--;
    } else {
        *at = (char)(random_below(8) ? RANDOM_ITEM(likely) : (char)random_bits());
    }
}

#endif
