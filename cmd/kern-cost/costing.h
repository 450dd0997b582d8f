/* Gives each kernel its row, and counts the cost of each call of an operator once. */
#ifndef COSTING_H
#define COSTING_H

#include "cost/names.h"
#include "cost_rows.h"
#include "kernels/overlaps.h"
#include "models.h"

struct costing {
    struct cost_rules *rules;
    struct models models;
    struct cost_rows rows;
    bool has_shapes; /* of any kernel */

    struct open_call *calls; /* the latest, by op_call modulo their number */
    struct model_memo known; /* a place in `costed` */
    struct costed_kernel *costed;
    size_t costed_count;
    struct step_marks marks;
    struct overlaps overlaps;
};

/* Before it, set `rules` and what `models` needs, and leave the rest zero. */
void costing_init(struct costing *costing);

void costing_add_device(struct costing *costing, const struct record *device);
void costing_add_copy(struct costing *costing, const struct record *copy);

/* Returns the number of its row. */
uint32_t costing_add_kernel(struct costing *costing, const struct record *kernel);

/* Makes the rows' sums whole. */
void costing_finish(struct costing *costing);

void costing_free(struct costing *costing);

#endif
