/*
 * The right answers for a workload. They are found by brute force within each step, straight from
 * the definitions, and share no logic with the programs that they check. All zero is empty.
 */
#ifndef GEN_TRUTH_H
#define GEN_TRUTH_H

#include "base/buffer.h"
#include "base/intern.h"
#include "cli/list.h"
#include "workload.h"

struct totals {
    int64_t count, host_ns, self_ns, kernels, kernel_ns, copy_ns, inclusive_kernel_ns;
    int64_t last_kernel; /* the latest that inclusive_kernel_ns includes */
};

struct truth {
    struct list domains; /* whose ranges count; empty for all */
    struct intern domain_names, names;
    struct totals *rows; /* by id in `names`, where the scope is an id in `domain_names` */
    size_t row_capacity;
    struct totals no_range, no_launch;
    int64_t kernels;
    int64_t reads, read_bytes, read_sum_ns, read_union_ns;
    struct buffer step_rows;
    struct totals *layers; /* by layer, counting from 1; the first is for work in none */
    size_t layer_count, layer_capacity;
};

void truth_add_step(struct truth *truth, const struct workload *run);

/* Writes `row` records of the table `ranges`, and where they apply of `io`, `steps` and
 * `layer_times`. */
void truth_write(const struct truth *truth, const char *path);

void truth_free(struct truth *truth);

#endif
