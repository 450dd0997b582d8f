#include "operator_args.h"

#include "decode/ascend.h"
#include "ranges/path.h"

/* Appends an array without its white space and quotes: [[2,3],[]] or [float,long int]. */
static void add_bare(struct buffer *out, struct text array)
{
    char *end = buffer_reserve(out, array.size);

    for (const char *at = array.data; at < text_end(array); at = lex_space(at)) {
        if (*at != '"') {
            *end++ = *at++;
            continue;
        }
        for (at++; at < text_end(array) && *at != '"'; at++)
            *end++ = *at;
        at++;
    }
    out->size = (size_t)(end - out->data);
}

/* Turns a JSON array, or torch_npu's "a;b", into a list. `format` writes an item of the latter. */
static struct text as_list(struct trace *trace, const struct token *token, const char *format)
{
    struct buffer *out = &trace->spare;
    struct text rest = token_text(token, &trace->scratch);

    out->size = 0;
    if (token->type == TOKEN_OTHER)
        add_bare(out, rest);
    else
        ascend_add_list(out, rest, format);
    return buffer_text(out);
}

static const struct token *find_shape(const struct trace_event *event)
{
    return event_find(event, event_find(event, ARG_SHAPE) ? ARG_SHAPE : ARG_OLD_SHAPE);
}

/* Without its brackets. A list whose items are all empty is left out, unless it is of types. */
static void add_items(struct trace *trace, const char *key, enum trace_key argument)
{
    const struct token *token = event_find(trace->event, argument);
    struct text list = token ? as_list(trace, token, "%.*s") : TEXT("");

    if (list.size >= 2 && (argument == ARG_TYPES || strspn(list.data + 1, ",") < list.size - 2))
        trace_add_text(trace, key, (struct text){list.data + 1, list.size - 2});
}

static void add_shapes(struct trace *trace)
{
    const struct token *shape = find_shape(trace->event);
    const struct token *strides = event_find(trace->event, ARG_STRIDES);

    trace->metadata.has_shapes |= shape != NULL;
    if (shape)
        trace_add_text(trace, "shape", as_list(trace, shape, "[%.*s]"));
    add_items(trace, "types", ARG_TYPES);
    if (strides)
        trace_add_text(trace, "strides", as_list(trace, strides, "[%.*s]"));
    add_items(trace, "values", ARG_VALUES);
}

/* A call stack is written innermost first, and a path outermost first. */
static void add_stack(struct trace *trace, struct text frames)
{
    trace->spare.size = 0;
    while (frames.size) {
        size_t start = frames.size;

        while (start > 0 && frames.data[start - 1] != ';')
            start--;

        struct text frame = text_trim(text_after(frames, start));

        if (frame.size && trace->spare.size)
            buffer_add_char(&trace->spare, ';');
        path_add_name(&trace->spare, frame);
        frames.size = start ? start - 1 : 0;
    }
    if (trace->spare.size)
        trace_add_text(trace, "stack", buffer_text(&trace->spare));
}

size_t operator_args_find(struct trace *trace, const struct token *sources[OPERATOR_ARGS])
{
    const struct token *stack = event_find(trace->event, ARG_CALL_STACK);
    size_t count = 0;

    trace->metadata.has_frames |= stack != NULL;
    if (trace->settings->shapes) {
        sources[count++] = event_find(trace->event, ARG_TYPES);
        sources[count++] = find_shape(trace->event);
        sources[count++] = event_find(trace->event, ARG_STRIDES);
        sources[count++] = event_find(trace->event, ARG_VALUES);
    }
    if (trace->settings->python && stack)
        sources[count++] = stack;
    return count;
}

void operator_args_add(struct trace *trace)
{
    if (trace->settings->shapes)
        add_shapes(trace);
    if (trace->settings->python && event_find(trace->event, ARG_CALL_STACK))
        add_stack(trace, event_text(trace->event, ARG_CALL_STACK, &trace->scratch));
}
