/* Gathers the evidence of one source, chooses between the two methods, and reports. */
#ifndef KERN_LAYERS_LAYERING_H
#define KERN_LAYERS_LAYERING_H

#include "ranges/threads.h"
#include "sequence.h"
#include "table/write.h"

enum method { METHOD_AUTO, METHOD_MODULE, METHOD_SEQUENCE, METHOD_NONE };

/* All that is needed to find the layer of some GPU work, once the method is chosen. */
struct work {
    int64_t ordinal, dur_ns;
    uint32_t thread, frame;
    bool is_kernel, has_launch, is_collective;
};

struct kernel_time {
    int64_t kernels, kernel_ns;
};

struct layering {
    enum method method; /* as asked for, and then as chosen */
    struct modules modules;
    struct sequence sequence;
    struct threads threads;
    struct intern classes;
    struct model_memo symbols;
    int64_t work_count;
    struct kernel_time all, launched;
    int64_t compute_ns; /* launched kernels but for collectives, whose time is part waiting */
    int64_t covered_ns; /* the part of that in a layer */
    bool has_backward;

    uint32_t layers;
    struct buffer reason;
    struct kernel_time *times; /* by layer */
    struct table summary, time_table;
};

void layering_init(struct layering *layering, enum method method, size_t memory);

/* The first look, in stream order. */
/* False if the like of it need not be added again. */
bool layering_add_range(struct layering *layering, const struct record *range);
struct work layering_add_work(struct layering *layering, const struct record *record);

/* Dies if neither method has anything to go on. `source` is for that message. */
void layering_choose(struct layering *layering, const char *source);

/* The second look, in the same order. Counts the work, and returns its layer or NO_LAYER. */
uint32_t layering_place(struct layering *layering, const struct work *work);

/* Writes the notes and tables, and frees everything. */
void layering_finish(struct layering *layering, struct writer *writer);

/* Whether the record is a note that layering_finish() would write again. */
bool layering_repeats(const struct record *record);

#endif
