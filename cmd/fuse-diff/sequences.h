/*
 * The distinct sequences of kernels that one side's layers, or its steps, consist of. Two are the
 * same if their kernels have the same roles, so that a change of tile size makes no new one. The
 * names are those of the first. All zero is empty.
 */
#ifndef SEQUENCES_H
#define SEQUENCES_H

#include "diff/sides.h"
#include "kernels.h"

enum { LONGEST_SEQUENCE = 4096 };

struct slot {
    const struct kernel *kernel;
    int64_t ns, net_ns; /* over all repeats */
};

struct sequence {
    struct slot *slots;
    size_t length, capacity; /* Only a draft, which is still being read, has a capacity. */
    int64_t repeats;
    size_t order; /* of first appearance */
    bool cut;     /* it went on beyond LONGEST_SEQUENCE */
};

struct sequences {
    struct sequence *items;
    size_t count, capacity;
    int64_t repeats; /* of all, including those that there was no room for */
    struct intern keys;
    struct arena slots;
    struct buffer key;
};

void draft_add(struct sequence *draft, const struct kernel *kernel, struct amount amount);

/* Counts the draft, if it holds anything, and empties it. */
void sequences_add(struct sequences *sequences, struct sequence *draft);

/* Ends the adding, and puts the commonest first. */
void sequences_rank(struct sequences *sequences);

struct slot_sum {
    int64_t count, ns, net_ns;
};

enum kernel_choice { ALL_KERNELS, HEAVY_KERNELS };

/* Those kernels, and their time in one repeat. */
struct slot_sum sequence_mean(const struct sequence *sequence, enum kernel_choice choice);

int64_t slots_count_class(const struct slot *slots, size_t length, struct text class);

#endif
