#include "stacks.h"

#include "ranges/path.h"

/* The run runs out of room for their paths well before. */
enum { NODE_LIMIT = 500000, BYTES_LIMIT = 16 << 20 };

void stacks_open(struct stacks *stacks, struct nest *frames, int64_t start, int64_t end,
                 struct text name)
{
    struct intern *nodes = &stacks->nodes;
    const struct open_range *caller = nest_parent(frames, start, end);
    uint32_t scope = caller ? caller->row + 1 : 0, node = INTERN_NONE;
    bool is_full = nodes->count >= NODE_LIMIT || nodes->strings.size >= BYTES_LIMIT;

    if (!caller || caller->row != INTERN_NONE)
        node = is_full ? intern_find(nodes, scope, name) : intern_add(nodes, scope, name);
    ALLOC_GROW(stacks->string_ids, stacks->capacity, nodes->count);
    nest_push(frames, (struct open_range){end, node});
}

struct text stacks_spell(const struct stacks *stacks, const struct nest *frames, struct buffer *out)
{
    out->size = 0;
    for (size_t i = 0; i < frames->depth; i++) {
        if (i > 0)
            buffer_add_char(out, ';');
        path_add_name(out, intern_text(&stacks->nodes, frames->ranges[i].row));
    }
    return buffer_text(out);
}

void stacks_free(struct stacks *stacks)
{
    intern_free(&stacks->nodes);
    free(stacks->string_ids);
}
