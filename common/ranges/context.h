/* The operator and the Python frames that were open at each launch, as tags. */
#ifndef RANGES_CONTEXT_H
#define RANGES_CONTEXT_H

#include "ranges/threads.h"
#include "stream/writer.h"

#define CONTEXT_TAGS                                                                               \
    (FIELD_BIT(FIELD_OP) | FIELD_BIT(FIELD_SHAPE) | FIELD_BIT(FIELD_TYPES) |                       \
     FIELD_BIT(FIELD_STRIDES) | FIELD_BIT(FIELD_VALUES) | FIELD_BIT(FIELD_SHAPE_OF) |              \
     FIELD_BIT(FIELD_OP_CALL) | FIELD_BIT(FIELD_STACK))

/* All but `skips_frames` is zero to begin with. Records must come in stream order. */
struct context {
    bool skips_frames;
    int64_t calls; /* of operators with arguments, so far */
    struct threads ids;
    struct context_thread *threads;
    size_t capacity;
};

void context_add_range(struct context *context, const struct record *range);

/*
 * Adds the tags of a launch by the event's thread, as members that each follow a comma. It returns
 * `op_call` in that form instead of adding it, since only that differs from call to call.
 */
struct text context_add_tags(struct context *context, const struct record *event, int64_t launch_ns,
                             struct buffer *out);

void context_free(struct context *context);

#endif
