#include "context.h"

#include "base/error.h"
#include "ranges/frame.h"
#include "ranges/nest.h"
#include "ranges/path.h"

/* Open ranges, each with some text. A range's `row` is where its text ends. */
struct pile {
    struct nest nest;
    struct buffer text;
};

struct context_thread {
    struct pile ops;    /* each has its tags, as JSON */
    struct pile stacks; /* operators that bring a whole stack, as in 2021; each has that tag */
    struct pile shapes; /* other ranges that have a shape, as NVTX ranges can; each has that tag */
    struct pile frames; /* together their text is the inside of a JSON string, after one ';' */
};

/* Makes way for a range. The caller appends its text, and calls pile_push(). */
static struct buffer *pile_prepare(struct pile *pile, const struct record *range)
{
    const struct open_range *parent =
        nest_parent(&pile->nest, record_time(range, FIELD_TS), record_end(range));

    pile->text.size = parent ? parent->row : 0;
    return &pile->text;
}

static void pile_push(struct pile *pile, const struct record *range)
{
    if (pile->text.size > INT32_MAX)
        die("the open ranges have over 2 GiB of names and shapes; leave out --ops");
    nest_push(&pile->nest, (struct open_range){record_end(range), (uint32_t)pile->text.size});
}

/* The text of all ranges that are open. */
static struct text pile_all(struct pile *pile, int64_t now)
{
    const struct open_range *top = nest_innermost(&pile->nest, now);

    return top ? (struct text){pile->text.data, top->row} : TEXT("");
}

static struct text pile_innermost(struct pile *pile, int64_t now)
{
    struct text all = pile_all(pile, now);

    return pile->nest.depth > 1 ? text_after(all, pile->nest.ranges[pile->nest.depth - 2].row)
                                : all;
}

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
    struct buffer *tags = pile_prepare(&thread->ops, op);

    add_tag(tags, ",\"op\":", op, FIELD_NAME);
    add_tag(tags, ",\"shape\":", op, FIELD_SHAPE);
    add_tag(tags, ",\"types\":", op, FIELD_TYPES);
    pile_push(&thread->ops, op);
    if (record_has(op, FIELD_STACK)) {
        add_tag(pile_prepare(&thread->stacks, op), ",\"stack\":", op, FIELD_STACK);
        pile_push(&thread->stacks, op);
    }
}

static void add_frame(struct context *context, struct pile *frames, const struct record *range,
                      struct text name)
{
    struct buffer *text = pile_prepare(frames, range);
    size_t start = text->size;

    context->scratch.size = 0;
    path_add_name(&context->scratch, name);
    json_add_string(text, buffer_text(&context->scratch));
    text->data[start] = ';'; /* In place of the quotes. */
    text->size--;
    pile_push(frames, range);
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
            add_frame(context, &thread->frames, range, name);
    } else if (record_has(range, FIELD_SHAPE)) {
        add_tag(pile_prepare(&thread->shapes, range), ",\"shape\":", range, FIELD_SHAPE);
        pile_push(&thread->shapes, range);
    }
}

void context_write_tags(struct context *context, const struct record *work, struct writer *writer)
{
    if (!record_has(work, FIELD_LAUNCH))
        return;

    struct context_thread *thread = thread_of(context, work);
    int64_t now = record_time(work, FIELD_LAUNCH);
    struct text op = pile_innermost(&thread->ops, now),
                stack = pile_innermost(&thread->stacks, now);
    struct text frames = pile_all(&thread->frames, now);

    writer_members(writer, op.size ? op : pile_innermost(&thread->shapes, now));
    writer_members(writer, stack);
    if (frames.size && !stack.size) {
        writer_json(writer, "stack", TEXT("\""));
        writer_members(writer, text_after(frames, 1));
        writer_members(writer, TEXT("\""));
    }
}

static void pile_free(struct pile *pile)
{
    nest_free(&pile->nest);
    buffer_free(&pile->text);
}

void context_free(struct context *context)
{
    for (size_t i = 0; i < context->capacity; i++) {
        pile_free(&context->threads[i].ops);
        pile_free(&context->threads[i].stacks);
        pile_free(&context->threads[i].shapes);
        pile_free(&context->threads[i].frames);
    }
    free(context->threads);
    threads_free(&context->ids);
    buffer_free(&context->scratch);
}
