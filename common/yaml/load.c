/* Builds the tree from libyaml's events, which lets a limit refuse a file before it costs much. */
#include <yaml.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/intern.h"
#include "decode/formats.h"
#include "yaml/tree.h"

/* A node, and what it would come to with its aliases written out. */
struct measured {
    const struct yaml *node;
    size_t weight, height;
};

struct loader {
    struct arena *arena;
    const char *file;
    struct text bytes;
    yaml_parser_t parser;
    yaml_event_t event; /* the first that is not yet in the tree */

    struct intern anchor_names;
    struct measured *anchors; /* by the id of the name */
    size_t anchor_capacity;

    const struct yaml **pending; /* the keys and items of the lists and maps that are still open */
    size_t pending_count, pending_capacity;
};

static struct yaml place_of(const struct loader *loader, yaml_mark_t mark)
{
    return (struct yaml){.file = loader->file, .line = mark.line + 1, .column = mark.column + 1};
}

/* libyaml reports a tab in many ways, and most do not mention it. */
static void blame_indenting_tab(const struct loader *loader, struct yaml place)
{
    const char *line = loader->bytes.data;

    for (size_t number = 1; *line && number < place.line; line++)
        number += *line == '\n';
    place.column = strspn(line, " ") + 1;
    if (line[place.column - 1] == '\t')
        yaml_die(&place, "a tab in the indentation; indent with spaces");
}

static _Noreturn void die_of_syntax(const struct loader *loader)
{
    const yaml_parser_t *parser = &loader->parser;
    struct yaml place = place_of(loader, parser->problem_mark);
    const char *remedy = "check the indentation, and quote text that holds any of {}[],:#";

    blame_indenting_tab(loader, place);
    if (parser->context)
        yaml_die(&place, "%s %s from line %zu; %s", parser->problem, parser->context,
                 parser->context_mark.line + 1, remedy);
    yaml_die(&place, "%s; %s", parser->problem, remedy);
}

static void advance(struct loader *loader)
{
    yaml_event_delete(&loader->event);
    if (yaml_parser_parse(&loader->parser, &loader->event))
        return;
    if (loader->parser.error == YAML_MEMORY_ERROR)
        die("out of memory");
    if (loader->parser.error == YAML_READER_ERROR)
        die("%s: byte %zu: %s; a YAML file is text in UTF-8 or UTF-16", loader->file,
            loader->parser.problem_offset, loader->parser.problem);
    die_of_syntax(loader);
}

/* Until its node is whole, an anchor stands for nothing, so no node can contain itself. */
static uint32_t open_anchor(struct loader *loader, const struct yaml *node)
{
    /* The events that start a list or a map begin with the same two members as a scalar's. */
    const yaml_char_t *anchor = loader->event.data.scalar.anchor;

    if (loader->event.data.scalar.tag)
        yaml_die(node, "tags are not supported; quote text that starts with '!'");
    if (!anchor)
        return INTERN_NONE;

    uint32_t id = intern_add(&loader->anchor_names, 0, text_of((const char *)anchor));

    ALLOC_GROW(loader->anchors, loader->anchor_capacity, id + 1);
    loader->anchors[id].node = NULL;
    return id;
}

static struct measured load_alias(const struct loader *loader, const struct yaml *place)
{
    const char *name = (const char *)loader->event.data.alias.anchor;
    uint32_t id = intern_find(&loader->anchor_names, 0, text_of(name));

    if (id == INTERN_NONE || !loader->anchors[id].node)
        yaml_die(place, "no anchor &%.80s ends before this alias; quote text that starts with '*'",
                 name);
    return loader->anchors[id];
}

static struct measured load_text(struct loader *loader, struct yaml *node)
{
    const yaml_event_t *event = &loader->event;
    struct text text = {(const char *)event->data.scalar.value, event->data.scalar.length};

    if (memchr(text.data, '\0', text.size))
        yaml_die(node, "the text holds a NUL; remove it");
    node->text = arena_copy(loader->arena, text).data;
    node->missing = text.size == 0 && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return (struct measured){node, 1 + text.size, 0};
}

static void check_keys_differ(const struct yaml *map)
{
    struct intern seen = {0};

    for (size_t i = 0; i < map->count; i++) {
        const struct yaml *key = yaml_expect(map->keys[i], YAML_TEXT, "a key");
        uint32_t first = intern_add(&seen, 0, text_of(key->text));

        if (first != i)
            yaml_die(key, "the key '%.80s' is also on line %zu; remove one", key->text,
                     map->keys[first]->line);
    }
    intern_free(&seen);
}

/* Every `stride`th pending node from `first`, as an array in the arena. */
static const struct yaml **gather(struct loader *loader, size_t first, size_t count, size_t stride)
{
    const struct yaml **nodes = arena_alloc(loader->arena, count * sizeof *nodes);

    for (size_t i = 0; i < count; i++)
        nodes[i] = loader->pending[first + i * stride];
    return nodes;
}

static void adopt_pending(struct loader *loader, struct yaml *node, size_t first)
{
    size_t stride = node->type == YAML_MAP ? 2 : 1;

    node->count = (loader->pending_count - first) / stride;
    node->items = gather(loader, first + stride - 1, node->count, stride);
    if (node->type == YAML_MAP) {
        node->keys = gather(loader, first, node->count, stride);
        check_keys_differ(node);
    }
    loader->pending_count = first;
}

static void check_depth(const struct yaml *node, size_t depth)
{
    if (depth > YAML_DEPTH_LIMIT)
        yaml_die(node, "lists and maps nest more than %d deep; flatten them", YAML_DEPTH_LIMIT);
}

static struct measured load_node(struct loader *loader, size_t depth);

static struct measured load_collection(struct loader *loader, struct yaml *node, size_t depth)
{
    const yaml_event_t *event = &loader->event;
    struct measured whole = {node, 1, 1};
    size_t first = loader->pending_count;

    node->type = event->type == YAML_MAPPING_START_EVENT ? YAML_MAP : YAML_LIST;
    check_depth(node, depth + 1);
    advance(loader);
    while (event->type != YAML_MAPPING_END_EVENT && event->type != YAML_SEQUENCE_END_EVENT) {
        struct measured child = load_node(loader, depth + 1);

        whole.weight += child.weight;
        whole.height = child.height < whole.height ? whole.height : child.height + 1;
        check_depth(node, depth + whole.height);
        if (whole.weight > YAML_EXPANSION_LIMIT)
            yaml_die(node, "aliases expand this to more than %d MiB; use fewer",
                     YAML_EXPANSION_LIMIT >> 20);
        ALLOC_GROW(loader->pending, loader->pending_capacity, loader->pending_count + 1);
        loader->pending[loader->pending_count++] = child.node;
    }
    adopt_pending(loader, node, first);
    return whole;
}

/* `depth` counts the lists and maps around the node. */
static struct measured load_node(struct loader *loader, size_t depth)
{
    struct yaml *node = arena_alloc(loader->arena, sizeof *node);
    struct measured loaded;

    *node = place_of(loader, loader->event.start_mark);
    if (loader->event.type == YAML_ALIAS_EVENT) {
        loaded = load_alias(loader, node);
    } else {
        uint32_t anchor = open_anchor(loader, node);

        loaded = loader->event.type == YAML_SCALAR_EVENT ? load_text(loader, node)
                                                         : load_collection(loader, node, depth);
        if (anchor != INTERN_NONE)
            loader->anchors[anchor] = loaded;
    }
    advance(loader);
    return loaded;
}

static const struct yaml *load_document(struct loader *loader)
{
    advance(loader); /* to the start of the stream */
    advance(loader);
    if (loader->event.type != YAML_DOCUMENT_START_EVENT)
        die("%s: line 1, column 1: the file is empty; it should hold YAML", loader->file);
    advance(loader);

    const struct yaml *root = load_node(loader, 0).node;

    advance(loader);

    struct yaml after = place_of(loader, loader->event.start_mark);

    if (loader->event.type != YAML_STREAM_END_EVENT)
        yaml_die(&after, "a second document begins; keep one to a file");
    return root;
}

/* JSON is YAML too, and libyaml reads UTF-16. */
static void refuse_other_formats(struct input *input)
{
    struct sniffed found = sniff(input);
    struct text head = input_window(input);

    if (!text_starts(head, TEXT("\xff\xfe")) && !text_starts(head, TEXT("\xfe\xff")))
        sniff_refuse_foreign(input, "YAML");
    if (sniff_is_profile(found.format))
        die("%s: is %s, not YAML; check the order of the arguments", input->name,
            found.description);
}

const struct yaml *yaml_load(struct arena *arena, const char *path)
{
    struct loader loader = {.arena = arena, .file = arena_copy(arena, text_of(path)).data};
    struct input input;

    input_open(&input, path);
    refuse_other_formats(&input);
    loader.bytes = input_peek(&input, YAML_SIZE_LIMIT + 1);
    if (loader.bytes.size > YAML_SIZE_LIMIT)
        die("%s: is larger than %d MiB, the limit for YAML; check that it is the file you meant",
            path, YAML_SIZE_LIMIT >> 20);
    if (!yaml_parser_initialize(&loader.parser))
        die("out of memory");
    yaml_parser_set_input_string(&loader.parser, (const unsigned char *)loader.bytes.data,
                                 loader.bytes.size);

    const struct yaml *root = load_document(&loader);

    yaml_event_delete(&loader.event);
    yaml_parser_delete(&loader.parser);
    intern_free(&loader.anchor_names);
    free(loader.anchors);
    free(loader.pending);
    input_close(&input);
    return root;
}
