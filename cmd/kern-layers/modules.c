#include "modules.h"

#include "base/number.h"

/* Deeper frames count as the one that encloses them. */
enum { DEPTH_LIMIT = 100 };

struct frame {
    int64_t instance; /* the number after the class's name */
    int64_t compute_ns;
    uint32_t class, layer;
    bool has_kernels, has_parts;
    bool is_outermost; /* of its class */
};

struct class
{
    int64_t compute_ns;
    uint32_t instances;
    bool has_parts;
};

/* An outermost frame with kernels. One instance has several if it is called from several places. */
struct use {
    int64_t instance;
    uint32_t class, frame;
};

static uint32_t parent_of(const struct modules *modules, uint32_t frame)
{
    uint32_t scope = intern_scope(&modules->names, frame);

    return scope ? scope - 1 : NO_FRAME;
}

static void add_frame(struct modules *modules, uint32_t id, struct text name)
{
    struct frame frame = {.layer = NO_LAYER, .is_outermost = true};
    size_t digits = name.size;

    while (digits > 0 && name.data[digits - 1] != '_')
        digits--;
    if (digits > 0 && number_parse_int(text_after(name, digits), &frame.instance))
        name.size = digits - 1;
    else
        frame.instance = 0;
    frame.class = intern_add(&modules->class_names, 0, name);
    for (uint32_t up = parent_of(modules, id); up != NO_FRAME; up = parent_of(modules, up))
        frame.is_outermost &= modules->frames[up].class != frame.class;
    ALLOC_GROW(modules->frames, modules->frame_capacity, id + 1);
    modules->frames[id] = frame;
}

void modules_open(struct modules *modules, uint32_t thread, struct text name, int64_t start,
                  int64_t end)
{
    ALLOC_GROW(modules->nests, modules->nest_capacity, thread + 1);

    struct nest *nest = &modules->nests[thread];
    const struct open_range *parent = nest_parent(nest, start, end);
    size_t known = modules->names.count;

    if (nest->depth == DEPTH_LIMIT)
        return;

    uint32_t frame = intern_add(&modules->names, parent ? parent->row + 1 : 0, name);

    if (frame == known)
        add_frame(modules, frame, name);
    nest_push(nest, (struct open_range){end, frame, thread});
}

uint32_t modules_frame_at(struct modules *modules, uint32_t thread, int64_t now)
{
    const struct open_range *range =
        thread < modules->nest_capacity ? nest_innermost(&modules->nests[thread], now) : NULL;

    return range ? range->row : NO_FRAME;
}

void modules_add_kernel(struct modules *modules, uint32_t frame, int64_t compute_ns)
{
    if (frame == NO_FRAME)
        return;
    modules->frames[frame].has_kernels = true;
    modules->frames[frame].compute_ns += compute_ns;
}

/* A frame's number is above its parent's, so one sweep carries everything to the roots. */
static void include_children(struct modules *modules)
{
    for (uint32_t id = (uint32_t)modules->names.count; id-- > 0;) {
        const struct frame *frame = &modules->frames[id];
        uint32_t parent = parent_of(modules, id);

        if (parent != NO_FRAME && frame->has_kernels) {
            modules_add_kernel(modules, parent, frame->compute_ns);
            modules->frames[parent].has_parts = true;
        }
    }
}

static int compare_uses(const void *left, const void *right)
{
    const struct use *a = left, *b = right;

    if (a->class != b->class)
        return a->class < b->class ? -1 : 1;
    return COMPARE(a->instance, b->instance);
}

/* Sums each class, and gives each of its outermost frames the rank of its instance as a layer. */
static void rank_instances(struct modules *modules, struct class *classes)
{
    struct use *uses = alloc_zeroed(modules->names.count, sizeof *uses);
    size_t count = 0;

    for (uint32_t id = 0; id < modules->names.count; id++) {
        const struct frame *frame = &modules->frames[id];

        if (frame->has_kernels && frame->is_outermost)
            uses[count++] = (struct use){frame->instance, frame->class, id};
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    for (size_t i = 0; i < count; i++) {
        struct frame *frame = &modules->frames[uses[i].frame];
        struct class *class = &classes[frame->class];

        class->instances += i == 0 || compare_uses(&uses[i - 1], &uses[i]) != 0;
        class->compute_ns += frame->compute_ns;
        class->has_parts |= frame->has_parts;
        frame->layer = class->instances - 1;
    }
    free(uses);
}

static bool is_container(struct text class)
{
    return text_is(class, "Sequential") || text_is(class, "ModuleList") ||
           text_is(class, "GraphModule") || text_ends(class, TEXT("Wrapper"));
}

/*
 * The class with the most time; or, of those within 1% of it, the one with the most instances, and
 * then the first to be called, which is the outermost.
 */
static uint32_t best_class(const struct modules *modules, const struct class *classes,
                           bool has_parts, int64_t least_ns)
{
    uint32_t best = INTERN_NONE;
    int64_t most_ns = 0;

    for (int sweep = 0; sweep < 2; sweep++) {
        for (uint32_t id = 0; id < modules->class_names.count; id++) {
            const struct class *class = &classes[id];

            if (class->instances < 2 || class->has_parts != has_parts ||
                class->compute_ns < least_ns ||
                is_container(intern_text(&modules->class_names, id)))
                continue;
            most_ns = number_max(most_ns, class->compute_ns);
            if (sweep == 1 && class->compute_ns >= most_ns - most_ns / 100 &&
                (best == INTERN_NONE || class->instances > classes[best].instances))
                best = id;
        }
    }
    return best;
}

static void hand_down_layers(struct modules *modules, uint32_t class)
{
    for (uint32_t id = 0; id < modules->names.count; id++) {
        struct frame *frame = &modules->frames[id];
        uint32_t parent = parent_of(modules, id);

        if (frame->class != class || !frame->is_outermost)
            frame->layer = parent == NO_FRAME ? NO_LAYER : modules->frames[parent].layer;
    }
}

void modules_choose(struct modules *modules, int64_t least_ns)
{
    if (modules->names.count == 0)
        return;

    struct class *classes = alloc_zeroed(modules->class_names.count, sizeof *classes);

    include_children(modules);
    rank_instances(modules, classes);

    /* With the output projection, Linear can hold more time than the layers that it is part of. */
    uint32_t best = best_class(modules, classes, true, least_ns);

    if (best == INTERN_NONE)
        best = best_class(modules, classes, false, least_ns);
    if (best != INTERN_NONE) {
        modules->layers = classes[best].instances;
        modules->class = intern_text(&modules->class_names, best);
        hand_down_layers(modules, best);
    }
    free(classes);
}

uint32_t modules_layer(const struct modules *modules, uint32_t frame)
{
    return modules->layers == 0 || frame == NO_FRAME ? NO_LAYER : modules->frames[frame].layer;
}

void modules_free(struct modules *modules)
{
    for (size_t i = 0; i < modules->nest_capacity; i++)
        nest_free(&modules->nests[i]);
    free(modules->nests);
    free(modules->frames);
    intern_free(&modules->names);
    intern_free(&modules->class_names);
}
