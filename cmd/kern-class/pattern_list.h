/*
 * A rule's list of patterns, any of which may match, in either letter case.
 *
 * There are hundreds, and the C library is slow both to compile and to run one. But most are plain
 * words, and most of the rest begin with one. So the word is looked for first, by its pairs of
 * letters and then whole, and a pattern is compiled only when a name turns out to hold it.
 */
#ifndef PATTERN_LIST_H
#define PATTERN_LIST_H

#include "base/pattern.h"
#include "yaml/tree.h"

/* The pairs of adjacent letters in a text, hashed. A text that holds a word has all its pairs. */
struct pairs {
    uint64_t bits[4];
};

struct subject {
    struct text text; /* in lower case, and followed by a NUL */
    struct pairs pairs;
};

struct term {
    const struct yaml *source;
    const char *word; /* what every match holds, in lower case; may be empty */
    struct pairs pairs;
    bool is_plain; /* the word is all there is to it */
    struct pattern *compiled;
};

struct terms {
    struct term *items;
    size_t count;
};

/* `node` is a pattern, a list of them, or NULL. With `check`, a malformed one is fatal at once. */
struct terms terms_read(struct arena *arena, const struct yaml *node, bool check);

/* Makes the form of a text that terms_match() takes, in `out`. */
struct subject terms_subject(struct text text, struct buffer *out);

bool terms_match(struct terms terms, const struct subject *subject);
void terms_free(struct terms terms);

#endif
