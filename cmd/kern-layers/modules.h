/*
 * Layers by module. A frame is a module instance, such as "BertLayer_3", together with those that
 * enclose it. The frames form a tree, which grows with the model and not with the trace.
 */
#ifndef KERN_LAYERS_MODULES_H
#define KERN_LAYERS_MODULES_H

#include "base/intern.h"
#include "ranges/nest.h"

#define NO_LAYER UINT32_MAX
#define NO_FRAME UINT32_MAX

/* All zero to begin with. Calls must come in stream order. */
struct modules {
    struct intern names; /* of frames, each in the scope of its parent's number plus one */
    struct intern class_names;
    struct frame *frames;
    size_t frame_capacity;
    struct nest *nests; /* by thread */
    size_t nest_capacity;

    /* What modules_choose() found. */
    uint32_t layers; /* 0 if nothing */
    struct text class;
};

void modules_open(struct modules *modules, uint32_t thread, struct text name, int64_t start,
                  int64_t end);

/* The innermost frame of a thread, or NO_FRAME. */
uint32_t modules_frame_at(struct modules *modules, uint32_t thread, int64_t now);

void modules_add_kernel(struct modules *modules, uint32_t frame, int64_t compute_ns);

/* Picks the class whose instances are the layers, among those that hold at least `least_ns`. */
void modules_choose(struct modules *modules, int64_t least_ns);

/* The layer that a frame is or lies in, or NO_LAYER. */
uint32_t modules_layer(const struct modules *modules, uint32_t frame);

void modules_free(struct modules *modules);

#endif
