/*
 * The outline of a layer, learnt from a repeat, and the layers that fit it.
 *
 * A repeat shows what a layer is, but ends at the first stray kernel, and the first and last layers
 * often differ from the rest. So layers are found from their anchors instead, by counting matrix
 * products before and after them. The small kernels in between may come and go.
 */
#ifndef KERN_LAYERS_LAYER_OUTLINE_H
#define KERN_LAYERS_LAYER_OUTLINE_H

#include "repeat.h"

struct unit {
    struct census census;
    size_t gemms_before;  /* tokens, before the first anchor */
    size_t gemms_between; /* from the first anchor to the last */
    size_t lead, tail;    /* kernels before the first product, and after the last */
};

struct unit unit_learn(const struct tokens *tokens, struct repeat repeat);

struct placed_layer {
    size_t start, end; /* kernels; `end` is where it ends if no layer follows at once */
    size_t first_anchor, last_anchor;
};

/* Finds the first layer whose anchors lie at or after `token`. */
bool unit_place(const struct unit *unit, const struct tokens *tokens, size_t token,
                struct placed_layer *layer);

/* False if the model's output or input, or anything else of weight, comes between the two. */
bool unit_adjoins(const struct unit *unit, const struct tokens *tokens,
                  const struct placed_layer *layer, const struct placed_layer *next);

#endif
