/* A sentence of the verdict while it is composed, and what it can draw on. */
#ifndef DRAFT_H
#define DRAFT_H

#include "limit.h"

enum { NAME_WIDTH = 64 };

struct draft {
    const struct facts *facts;
    const struct gpus *gpus;
    struct diagnosis diagnosis;
    struct buffer *text;
};

/* Each appends to `text`. A long name is cut short, and a range's is put in quotes. */
void say(struct draft *draft, const char *text);
void say_name(struct draft *draft, struct text name);
void say_range(struct draft *draft, const struct entry *range);

/* The time as a share of the GPUs' span. */
double of_span(const struct draft *draft, int64_t ns);

/* Whether it is the largest part of the span, or a second that is large too. */
bool is_a_limit(const struct draft *draft, enum limit limit);

#endif
