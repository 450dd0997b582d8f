/* Python stacks, which are made of frames and of the modules of a model. */
#ifndef RANGES_FRAME_H
#define RANGES_FRAME_H

#include <ctype.h>

#include "ranges/path.h"
#include "ranges/text_nest.h"

/* Without its instance number, so that a stack is the same in every layer. */
static inline struct text frame_module_class(struct text name)
{
    size_t size = name.size;

    while (size > 0 && isdigit((unsigned char)name.data[size - 1]))
        size--;
    if (size > 1 && size < name.size && name.data[size - 1] == '_')
        name.size = size - 1;
    return name;
}

/* Whether the range is part of stacks, and if so under what name. */
static inline bool frame_name(const struct record *range, struct text *name)
{
    struct text domain = record_domain(range);

    *name = record_text(range, FIELD_NAME);
    if (!text_equal(domain, TEXT("module")))
        return text_equal(domain, TEXT("python"));
    *name = frame_module_class(*name);
    return true;
}

/* Pushes a frame on its thread's stack. text_nest_all() then gives the stack as a path. */
static inline void frame_push(struct text_nest *stack, const struct record *range, struct text name)
{
    struct buffer *path = text_nest_prepare(stack, range);

    if (stack->nest.depth)
        buffer_add_char(path, ';');
    path_add_name(path, name);
    text_nest_push(stack, range);
}

#endif
