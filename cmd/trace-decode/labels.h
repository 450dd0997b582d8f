/*
 * The members that recur from event to event, such as an operator's name and shapes. Each distinct
 * set is cleaned and escaped once, and the sorters hold its number in place of its text.
 */
#ifndef TRACE_DECODE_LABELS_H
#define TRACE_DECODE_LABELS_H

#include "base/intern.h"
#include "trace/lexer.h"

/* The empty label, which also stands for one that there was no room for. */
enum { NO_LABEL = 0 };

/* Set `memory`, and leave the rest zero. */
struct labels {
    size_t memory;
    struct intern parts; /* each in the scope of the parts before it */
    struct text *members;
    size_t capacity;
    struct arena text;
};

/* The label of what the tokens, which may be NULL, would be made into. `sort` is below 64. */
uint32_t labels_find(struct labels *labels, unsigned sort, const struct token *const *tokens,
                     size_t count);

/* Empty until they are kept. */
static inline struct text labels_members(const struct labels *labels, uint32_t label)
{
    return label == NO_LABEL ? TEXT("") : labels->members[label];
}

/* Moves the members into the label, unless that is NO_LABEL. */
void labels_keep(struct labels *labels, uint32_t label, struct buffer *members);

void labels_free(struct labels *labels);

#endif
