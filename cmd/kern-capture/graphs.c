#include "graphs.h"

#include "base/alloc.h"
#include "base/intmap.h"
#include "decode/formats.h"
#include "ranges/context.h"
#include "ranges/frame.h"
#include "stream/call_role.h"
#include "stream/reader.h"

#define HOW_TO_RECORD                                                                              \
    "run torch.profiler with CPU and CUDA activities, record_shapes and with_stack from before "   \
    "the graphs are captured until after"

enum { NODE_LIMIT = 1000000, STRING_BYTES_LIMIT = 96 << 20 };

const enum field tag_fields[TAGS] = {FIELD_OP,      FIELD_SHAPE_OF, FIELD_SHAPE, FIELD_TYPES,
                                     FIELD_STRIDES, FIELD_VALUES,   FIELD_STACK, FIELD_MODULES};

struct capturing_thread {
    struct text_nest modules;
    bool is_capturing;
    struct graph graph;
    struct intmap calls; /* from `op_call` to the call's number in the graph, plus one */
};

/* What is known while one source is read. */
struct reading {
    struct graphs *graphs;
    struct context context;
    struct capturing_thread *threads;
    size_t capacity;
    struct buffer tags, scratch;
    struct json_parser parser;
};

/* The rows of the first argument that has any: the product of all its dimensions but the last. */
static uint64_t rows_of(struct text shape)
{
    uint64_t rows = 1, size = 0;
    bool has_rows = false;

    for (const char *at = shape.data; at < text_end(shape); at++) {
        if (isdigit((unsigned char)*at)) {
            size = size * 10 + (uint64_t)(*at - '0');
            continue;
        }
        if (*at == ']' && has_rows)
            return rows;
        if (*at == ',' && size) {
            rows *= size;
            has_rows = true;
        }
        size = 0;
    }
    return 0;
}

/* The name is in JSON. */
static bool is_product(struct text op)
{
    return text_is(op, "\"aten::mm\"") || text_is(op, "\"aten::addmm\"") ||
           text_is(op, "\"aten::_scaled_mm\"");
}

static int64_t commonest_rows(const struct graphs *graphs, const struct graph *graph,
                              bool only_products)
{
    struct intmap counts = {0};
    int64_t batch = 0, most = 0;

    for (size_t i = 0; i < graph->count; i++) {
        if (only_products && !is_product(intern_text(&graphs->strings, graph->tags[i].of[TAG_OP])))
            continue;

        uint64_t rows = rows_of(intern_text(&graphs->strings, graph->tags[i].of[TAG_SHAPE]));
        int64_t count = rows && rows <= INT32_MAX ? ++*intmap_add(&counts, rows) : 0;

        if (count > most) {
            most = count;
            batch = (int64_t)rows;
        }
    }
    intmap_free(&counts);
    return batch;
}

/* In a short piece most operators may have a row for each head, but a product has one a token. */
static int64_t batch_of(const struct graphs *graphs, const struct graph *graph)
{
    int64_t of_all = commonest_rows(graphs, graph, false),
            of_products = commonest_rows(graphs, graph, true);

    return of_products && of_all % of_products == 0 ? of_products : of_all;
}

static void append(struct graph *graph, struct node node, struct tags tags)
{
    ALLOC_GROW(graph->nodes, graph->capacity, graph->count + 1);
    ALLOC_GROW(graph->tags, graph->tag_capacity, graph->count + 1);
    graph->nodes[graph->count] = node;
    graph->tags[graph->count++] = tags;
}

/* Some recorders leave the copies and fills out of a replay, so a graph is kept without them too.
 */
static void keep(struct graphs *graphs, struct graph graph)
{
    struct graph twin = {.batch = batch_of(graphs, &graph), .forks = graph.forks};
    size_t copies = 0;

    graph.batch = twin.batch;
    for (size_t i = 0; i < graph.count; i++) {
        copies += node_is_copy(&graph.nodes[i]);
        graphs->has_ops |= graph.tags[i].of[TAG_OP] || graph.tags[i].of[TAG_SHAPE];
        graphs->has_shapes |= graph.tags[i].of[TAG_SHAPE] != 0;
    }
    for (size_t i = 0; copies && i < graph.count; i++)
        if (!node_is_copy(&graph.nodes[i]))
            append(&twin, graph.nodes[i], graph.tags[i]);
    ALLOC_GROW(graphs->items, graphs->capacity, graphs->count + 2);
    if (graph.count)
        graphs->items[graphs->count++] = graph;
    if (twin.count)
        graphs->items[graphs->count++] = twin;
}

static void stop_capturing(struct capturing_thread *thread)
{
    free(thread->graph.nodes);
    free(thread->graph.tags);
    intmap_free(&thread->calls);
    *thread = (struct capturing_thread){thread->modules};
}

static uint32_t thread_of(struct reading *reading, const struct record *event)
{
    uint32_t id = threads_find(&reading->context.ids, event);

    ALLOC_GROW(reading->threads, reading->capacity, id + 1);
    return id;
}

/* The backward pass is launched by one thread into the capture that another began. May be NULL. */
static struct capturing_thread *capturer_for(struct reading *reading, uint32_t thread)
{
    const struct threads *ids = &reading->context.ids;

    if (reading->threads[thread].is_capturing)
        return &reading->threads[thread];
    for (uint32_t i = 0; i < reading->capacity; i++)
        if (reading->threads[i].is_capturing &&
            threads_process(ids, i) == threads_process(ids, thread))
            return &reading->threads[i];
    return NULL;
}

/* The tags that kern-attr would give the call's work, and its modules, as an object. */
static const struct json *tags_of(struct reading *reading, const struct record *call,
                                  uint32_t thread)
{
    int64_t now = record_time(call, FIELD_TS);
    struct text modules = text_nest_all(&reading->threads[thread].modules, now);
    struct buffer *out = &reading->tags;

    out->size = 0;
    buffer_add(out, TEXT("{\"captured\":true"));
    buffer_add(out, context_add_tags(&reading->context, call, now, out));
    if (modules.size) {
        buffer_add(out, TEXT(",\"modules\":"));
        json_add_string(out, modules);
    }
    buffer_add_char(out, '}');
    return json_parse(&reading->parser, text_of(buffer_string(out)), &(struct json_error){0});
}

static void add_node(struct reading *reading, struct capturing_thread *capturer,
                     const struct record *call, uint32_t thread)
{
    struct graphs *graphs = reading->graphs;
    const struct json *members = tags_of(reading, call, thread);
    struct tags tags = {0};
    int64_t op_call;

    for (enum tag tag = 0; tag < TAGS; tag++) {
        const struct json *value = json_member(members, field_names[tag_fields[tag]].data);

        if (value)
            tags.of[tag] = intern_add(&graphs->strings, 0, value->raw);
    }
    if (json_int(json_member(members, "op_call"), &op_call)) {
        int64_t *number = intmap_add(&capturer->calls, (uint64_t)op_call);

        *number = *number ? *number : (int64_t)capturer->calls.count;
        tags.call = (uint32_t)*number - 1;
    }
    append(&capturer->graph,
           node_of_call(call, json_text(json_member(members, "op"), &reading->scratch)), tags);
    if (++graphs->nodes > NODE_LIMIT || graphs->strings.strings.size > STRING_BYTES_LIMIT)
        die("%s: the captures have over %d launches, or %d MiB of shapes and stacks; name only "
            "those of the batch sizes that ran",
            graphs->source, NODE_LIMIT, STRING_BYTES_LIMIT >> 20);
}

static void add_call(struct reading *reading, const struct record *call)
{
    enum call_role role = call_role_named(record_text(call, FIELD_ROLE));
    uint32_t thread = thread_of(reading, call);
    struct capturing_thread *capturer = capturer_for(reading, thread);

    if (role == CALL_CAPTURE_BEGIN) {
        stop_capturing(&reading->threads[thread]);
        reading->threads[thread].is_capturing = true;
    } else if (!capturer) {
        return;
    } else if (role == CALL_CAPTURE_END) {
        keep(reading->graphs, capturer->graph);
        capturer->graph = (struct graph){0};
        stop_capturing(capturer);
    } else if (role == CALL_STREAM_WAIT) {
        capturer->graph.forks = true;
    } else if (role == CALL_LAUNCH || json_member(record_json(call), "node")) {
        add_node(reading, capturer, call, thread);
    }
}

static void add_range(struct reading *reading, const struct record *range)
{
    uint32_t thread = thread_of(reading, range);

    context_add_range(&reading->context, range);
    if (text_is(record_domain(range), "module"))
        frame_push(&reading->threads[thread].modules, range,
                   frame_module_class(record_text(range, FIELD_NAME)));
}

static void read_source(struct graphs *graphs, struct reader *reader)
{
    struct reading reading = {graphs};

    for (const struct record *record; (record = reader_next(reader));) {
        if (record->kind == KIND_RANGE)
            add_range(&reading, record);
        else if (record->kind == KIND_CALL)
            add_call(&reading, record);
    }
    for (size_t i = 0; i < reading.capacity; i++) {
        stop_capturing(&reading.threads[i]);
        text_nest_free(&reading.threads[i].modules);
    }
    free(reading.threads);
    context_free(&reading.context);
    buffer_free(&reading.tags);
    buffer_free(&reading.scratch);
    json_parser_free(&reading.parser);
}

void graphs_read(struct graphs *graphs, const char *path)
{
    struct reader reader;
    struct input input;

    *graphs = (struct graphs){0};
    intern_add(&graphs->strings, 0, TEXT(""));
    input_open(&input, path);
    if (sniff_is_profile(sniff(&input).format))
        die("%s: is a profile, not a stream; give it as <(prof-decode --capture FILE)", input.name);
    reader_adopt(&reader, &input);
    reader.needs_order = reader.needs_events = true;
    while (reader_next_source(&reader)) {
        if (!graphs->source)
            graphs->source = alloc_string(buffer_string(&reader.source));
        read_source(graphs, &reader);
    }
    reader_close(&reader);
    if (graphs->count == 0)
        die("%s: holds no whole capture of a graph; " HOW_TO_RECORD,
            graphs->source ? graphs->source : path);
    if (!graphs->has_ops)
        die("%s: no operator launched anything into its graphs; " HOW_TO_RECORD, graphs->source);
}

void graphs_free(struct graphs *graphs)
{
    for (size_t i = 0; i < graphs->count; i++) {
        free(graphs->items[i].nodes);
        free(graphs->items[i].tags);
    }
    free(graphs->items);
    free(graphs->source);
    intern_free(&graphs->strings);
}
