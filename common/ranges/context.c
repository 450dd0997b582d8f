#include "ranges/context.h"

#include "ranges/frame.h"

struct context_thread {
    struct text_nest ops;       /* each has its name, as a JSON string */
    struct text_nest arguments; /* ranges with a shape, as NVTX's can have; each has those tags */
    struct text_nest shaped;    /* the same ranges; each has its name, as a JSON string */
    struct text_nest stacks; /* operators that bring a whole stack, as in 2021; each has that tag */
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

static void push_name(struct text_nest *names, const struct record *range)
{
    json_add_string(text_nest_prepare(names, range), record_text(range, FIELD_NAME));
    text_nest_push(names, range);
}

/* "[]" says that the range has no arguments, so those of the range around it say more. */
static void add_arguments(struct context *context, struct context_thread *thread,
                          const struct record *range)
{
    if (record_text(range, FIELD_SHAPE).size <= 2)
        return;

    struct buffer *tags = text_nest_prepare(&thread->arguments, range);

    add_tag(tags, ",\"shape\":", range, FIELD_SHAPE);
    add_tag(tags, ",\"types\":", range, FIELD_TYPES);
    add_tag(tags, ",\"strides\":", range, FIELD_STRIDES);
    add_tag(tags, ",\"values\":", range, FIELD_VALUES);
    buffer_add(tags, TEXT(",\"op_call\":"));
    buffer_add_int(tags, context->calls++);
    text_nest_push(&thread->arguments, range);
    push_name(&thread->shaped, range);
}

static void add_op(struct context_thread *thread, const struct record *op)
{
    push_name(&thread->ops, op);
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

    add_arguments(context, thread, range);
    if (text_equal(record_domain(range), TEXT("op")))
        add_op(thread, range);
    else if (!context->skips_frames && frame_name(range, &name))
        frame_push(&thread->frames, range, name);
}

struct text context_add_tags(struct context *context, const struct record *event, int64_t launch_ns,
                             struct buffer *out)
{
    struct context_thread *thread = thread_of(context, event);
    struct text op = text_nest_innermost(&thread->ops, launch_ns),
                stack = text_nest_innermost(&thread->stacks, launch_ns);
    struct text frames = text_nest_all(&thread->frames, launch_ns);
    struct text shaped = text_nest_innermost(&thread->shaped, launch_ns);

    if (op.size) {
        buffer_add(out, TEXT(",\"op\":"));
        buffer_add(out, op);
    }
    if (shaped.size && !text_equal(shaped, op)) {
        buffer_add(out, TEXT(",\"shape_of\":"));
        buffer_add(out, shaped);
    }
    struct text arguments = text_nest_innermost(&thread->arguments, launch_ns);
    size_t call = arguments.size;

    while (call > 0 && arguments.data[--call] != ',')
        continue;
    buffer_add(out, (struct text){arguments.data, call});
    buffer_add(out, stack);
    if (frames.size && !stack.size) {
        buffer_add(out, TEXT(",\"stack\":"));
        json_add_string(out, frames);
    }
    return text_after(arguments, call);
}

void context_free(struct context *context)
{
    for (size_t i = 0; i < context->capacity; i++) {
        text_nest_free(&context->threads[i].ops);
        text_nest_free(&context->threads[i].stacks);
        text_nest_free(&context->threads[i].arguments);
        text_nest_free(&context->threads[i].shaped);
        text_nest_free(&context->threads[i].frames);
    }
    free(context->threads);
    threads_free(&context->ids);
}
