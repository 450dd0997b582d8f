/*
 * The ranges of one thread that can still be innermost, as a stack.
 *
 * Ranges may cross, yet a stack is enough. They arrive in stream order, so each new one outranks
 * all before it. An older range that ends first is thus hidden for the rest of its life, and can be
 * dropped. What remains is a chain in which each range encloses the next: the top is the innermost,
 * and the whole is its path. Each range is pushed and popped once.
 */
#ifndef RANGES_NEST_H
#define RANGES_NEST_H

#include "base/alloc.h"

struct open_range {
    int64_t end;
    uint32_t row, thread; /* the caller's */
};

/* All zero is empty. */
struct nest {
    struct open_range *ranges;
    size_t depth, capacity;
};

static inline const struct open_range *nest_top(const struct nest *nest)
{
    return nest->depth ? &nest->ranges[nest->depth - 1] : NULL;
}

/* Pops and returns the top range if it has ended by `now`. It is valid until the next push. */
static inline const struct open_range *nest_pop_ended(struct nest *nest, int64_t now)
{
    return nest->depth && nest_top(nest)->end <= now ? &nest->ranges[--nest->depth] : NULL;
}

/* The innermost range at `now`, or NULL. Time must not go backwards. */
static inline const struct open_range *nest_innermost(struct nest *nest, int64_t now)
{
    while (nest_pop_ended(nest, now))
        continue;
    return nest_top(nest);
}

/* The innermost of the ranges that end after `time`, or NULL. It pops nothing. */
static inline const struct open_range *nest_outlasting(const struct nest *nest, int64_t time)
{
    size_t depth = nest->depth;

    while (depth && nest->ranges[depth - 1].end <= time)
        depth--;
    return depth ? &nest->ranges[depth - 1] : NULL;
}

/* Makes way for a new range, which the caller then pushes. Returns its parent, or NULL. */
static inline const struct open_range *nest_parent(struct nest *nest, int64_t start, int64_t end)
{
    return nest_innermost(nest, end > start ? end - 1 : start);
}

static inline void nest_push(struct nest *nest, struct open_range range)
{
    ALLOC_GROW(nest->ranges, nest->capacity, nest->depth + 1);
    nest->ranges[nest->depth++] = range;
}

static inline void nest_free(struct nest *nest)
{
    free(nest->ranges);
    *nest = (struct nest){0};
}

#endif
