/*
 * The Python stack of each launch, as kern-attr --ops would tag it. Stacks are the nodes of a tree
 * here, so that a launch costs the same at any depth and a stack is spelt out only once.
 */
#ifndef STACKS_H
#define STACKS_H

#include "base/buffer.h"
#include "base/intern.h"
#include "ranges/nest.h"

/* All zero to begin with. */
struct stacks {
    struct intern nodes;  /* a frame's name, in the scope of its caller's node plus one */
    uint32_t *string_ids; /* by node, for the caller to fill; 0 until then */
    size_t capacity;
};

/* Pushes a frame on its thread's nest. Its `row` is its node, or INTERN_NONE if the tree is full.
 */
void stacks_open(struct stacks *stacks, struct nest *frames, int64_t start, int64_t end,
                 struct text name);

/* The path of the open frames, in `out`. The innermost must have a node. */
struct text stacks_spell(const struct stacks *stacks, const struct nest *frames,
                         struct buffer *out);

void stacks_free(struct stacks *stacks);

#endif
