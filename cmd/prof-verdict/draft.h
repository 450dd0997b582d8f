/* A sentence of the verdict while it is composed, and what it can draw on. */
#ifndef DRAFT_H
#define DRAFT_H

#include "limit.h"
#include "table/links.h"

enum { NAME_WIDTH = 60 };

struct draft {
    const struct facts *facts;
    const struct gpus *gpus;
    struct diagnosis diagnosis;
    struct buffer *text, *links;
};

/* Each appends to `text`. A long name is cut short. */
void say(struct draft *draft, const char *text);
void say_name(struct draft *draft, struct text name);

/* These also link the name to its place. A quoted name is that of a range or call. */
void say_linked(struct draft *draft, struct text name, struct place place);
void say_quoted(struct draft *draft, const struct buffer *name);
void say_quoted_unjudged(struct draft *draft, const struct buffer *name);
void say_kernel_name(struct draft *draft, const struct buffer *kernel);

/* The longest GPU work with this value: on the critical path, if that is known. */
struct place place_of_work(const struct draft *draft, const char *field, struct text value);

/* Puts a space after any earlier sentence. */
void begin_sentence(struct draft *draft);

/* What follows a time of the path: " a step", or "" where there are no steps. */
const char *per_step(const struct draft *draft);

/* The time as a share of all that is judged. */
double of_whole(const struct draft *draft, int64_t ns);

/* Whether it is the largest part of that, or a second that is large too. */
bool is_a_limit(const struct draft *draft, enum limit limit);

/* Whether the host would soon take over as the limit from the GPU, or the GPU from the host. */
bool other_side_is_close(const struct draft *draft);

#endif
