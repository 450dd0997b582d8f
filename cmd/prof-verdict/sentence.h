/* A sentence of the verdict while it is composed, and what it can draw on. */
#ifndef SENTENCE_H
#define SENTENCE_H

#include "limit.h"

struct verdict {
    const struct facts *facts;
    const struct gpus *gpus;
    struct diagnosis diagnosis;
    struct buffer text, scratch;
};

/* Each appends to `text`. A long name is cut short, and a range's is put in quotes. */
void say(struct verdict *verdict, const char *text);
void say_name(struct verdict *verdict, struct text name);
void say_range(struct verdict *verdict, const struct entry *range);

/* The time as a share of the GPUs' span. */
double of_span(const struct verdict *verdict, int64_t ns);

/* Whether it is the largest part of the span, or a second that is large too. */
bool is_a_limit(const struct verdict *verdict, enum limit limit);

#endif
