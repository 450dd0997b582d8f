/*
 * A label is the members that recur from event to event, such as an operator's name and shapes.
 * Each distinct set is cleaned and escaped once, and the sorters hold its number in place of its
 * text.
 */
#ifndef TRACE_DECODE_LABEL_CACHE_H
#define TRACE_DECODE_LABEL_CACHE_H

#include "base/intern.h"
#include "trace/lexer.h"

/* The empty label. It is also given when the cache is full. */
enum { NO_LABEL = 0 };

/* Every label fits in this many bits. */
enum { LABEL_BITS = 21 };

/* Set `memory`, and leave the rest zero. */
struct label_cache {
    size_t memory;
    struct intern parts; /* each in the scope of the parts before it */
    struct text *members;
    size_t capacity;
    struct arena text;
};

/* The label for these tokens, any of which may be NULL. `sort`, below 64, is part of the key. */
uint32_t label_cache_find(struct label_cache *labels, unsigned sort,
                          const struct token *const *tokens, size_t count);

/* Empty until they are kept. */
static inline struct text label_cache_members(const struct label_cache *labels, uint32_t label)
{
    return label == NO_LABEL ? TEXT("") : labels->members[label];
}

/* Moves the members into the label, unless that is NO_LABEL. */
void label_cache_keep(struct label_cache *labels, uint32_t label, struct buffer *members);

void label_cache_free(struct label_cache *labels);

#endif
