/* What the operator calls of a side cost, and the peaks of its device. */
#ifndef COSTS_H
#define COSTS_H

#include "base/intern.h"
#include "cost/names.h"
#include "cost/peaks.h"

struct cost_options {
    struct list rules, peak_files, peak_names;
};

/* Sums over operator calls. A real number is NAN if that of any call is unknown. */
struct call_sums {
    int64_t count, copy_ns;
    double flops, bytes, compute_ns, memory_ns, roof_ns;
};

/* All zero to begin with. */
struct costs {
    const struct peaks *peaks; /* NULL if the side's devices are unknown or differ */
    bool is_named, has_device;
    struct step_marks marks;

    /* A cache, since a formula takes much longer than the rest of a kernel's reading. */
    struct intern calls;
    struct model_memo known; /* the call of a kernel that is given no tokens */
    struct cost *of_call;
    size_t capacity;
    struct buffer key;
};

/* Reads the files. Call it once, before the sides are read. */
void costs_prepare(const struct cost_options *options, struct costs *a, struct costs *b);

void costs_take_device(struct costs *costs, const struct record *device);

/* The cost of the call that launched a kernel. */
struct cost costs_of_kernel(struct costs *costs, const struct record *kernel);

/* For one call. The peaks are known only once the side has been read. */
struct call_sums costs_sums(const struct costs *costs, const struct cost *cost);

void call_sums_add(struct call_sums *total, const struct call_sums *part);

#endif
