#include "context.h"

#include "ranges/frame.h"

struct context_thread {
    struct text_nest ops;    /* each has its tags, as JSON */
    struct text_nest stacks; /* operators that bring a whole stack, as in 2021; each has that tag */
    struct text_nest
        shapes; /* other ranges that have a shape, as NVTX ranges can; each has that tag */
    struct text_nest frames; /* the Python stack */
};

static void add_tag(struct buffer *out, const char *key, const struct record *range,
                    enum field field)
{
    if (record_has(range, field)) {
        buffer_add_string(out, key);
        json_add_string(out, record_text(range, field));
    }
}

static void add_op(struct context_thread *thread, const struct record *op)
{
    struct buffer *tags = text_nest_prepare(&thread->ops, op);

    add_tag(tags, ",\"op\":", op, FIELD_NAME);
    add_tag(tags, ",\"shape\":", op, FIELD_SHAPE);
    add_tag(tags, ",\"types\":", op, FIELD_TYPES);
    text_nest_push(&thread->ops, op);
    if (record_has(op, FIELD_STACK)) {
        add_tag(text_nest_prepare(&thread->stacks, op), ",\"stack\":", op, FIELD_STACK);
        text_nest_push(&thread->stacks, op);
    }
}

static struct context_thread *thread_of(struct context *context, const struct record *event)
{
    uint32_t id = threads_find(&context->ids, event);

    ALLOC_GROW(context->threads, context->capacity, id + 1);
    return &context->threads[id];
}

void context_add_range(struct context *context, const struct record *range)
{
    struct context_thread *thread = thread_of(context, range);
    struct text name;

    if (text_equal(record_domain(range), TEXT("op"))) {
        add_op(thread, range);
    } else if (frame_name(range, &name)) {
        if (!context->skips_frames)
            frame_push(&thread->frames, range, name);
    } else if (record_has(range, FIELD_SHAPE)) {
        add_tag(text_nest_prepare(&thread->shapes, range), ",\"shape\":", range, FIELD_SHAPE);
        text_nest_push(&thread->shapes, range);
    }
}

void context_write_tags(struct context *context, const struct record *work, struct writer *writer)
{
    if (!record_has(work, FIELD_LAUNCH))
        return;

    struct context_thread *thread = thread_of(context, work);
    int64_t now = record_time(work, FIELD_LAUNCH);
    struct text op = text_nest_innermost(&thread->ops, now),
                stack = text_nest_innermost(&thread->stacks, now);
    struct text frames = text_nest_all(&thread->frames, now);

    writer_members(writer, op.size ? op : text_nest_innermost(&thread->shapes, now));
    writer_members(writer, stack);
    if (frames.size && !stack.size)
        writer_text(writer, "stack", frames);
}

void context_free(struct context *context)
{
    for (size_t i = 0; i < context->capacity; i++) {
        text_nest_free(&context->threads[i].ops);
        text_nest_free(&context->threads[i].stacks);
        text_nest_free(&context->threads[i].shapes);
        text_nest_free(&context->threads[i].frames);
    }
    free(context->threads);
    threads_free(&context->ids);
}
