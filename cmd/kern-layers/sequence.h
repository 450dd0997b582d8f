/*
 * Layers by repetition. The kernels that each thread launched in each step are searched for
 * passes: layers that follow one another with nothing of weight in between. Launch order is the
 * program's own order, whichever streams it used; within a graph it is the order of running.
 *
 * Each piece of GPU work is known by its ordinal, which is its place among those of the source.
 */
#ifndef KERN_LAYERS_SEQUENCE_H
#define KERN_LAYERS_SEQUENCE_H

#include "io/sorter.h"
#include "modules.h"
#include "tokens.h"

enum { LAYER_LIMIT = 4096 };

struct launch {
    int64_t ordinal, step, dur_ns;
    uint32_t thread, frame;
    uint8_t symbol;
};

/* The passes that have some number of layers. */
struct tally {
    int64_t passes;
    int64_t compute_ns; /* the time of their kernels, but for collectives */
};

struct sequence {
    struct buffer run;     /* the latest launches, which are of one thread; see io/changes.h */
    struct launch latest;  /* the last of them */
    struct sorter *runs;   /* by thread */
    struct sorter *spans;  /* by their first ordinal */
    struct tally *tallies; /* by the number of layers, up to LAYER_LIMIT */
    uint32_t layers;       /* the caller's choice: only passes of this many count; 0 for none */

    const struct sorted_item *next_span;
    struct span *open_spans; /* by thread */
    size_t open_capacity;
};

void sequence_init(struct sequence *sequence, size_t memory);
void sequence_add(struct sequence *sequence, const struct launch *kernel);

/* Ends the adding, and fills the tallies. Kernels that the modules put in a layer are left out. */
void sequence_search(struct sequence *sequence, const struct modules *modules);

/* The number of layers whose passes hold the most time, or 0. */
uint32_t sequence_likeliest(const struct sequence *sequence);

/* The layer, or NO_LAYER. Ordinals must rise from call to call. */
uint32_t sequence_layer(struct sequence *sequence, uint32_t thread, int64_t ordinal);

void sequence_free(struct sequence *sequence);

#endif
