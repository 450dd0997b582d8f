/* The gap by layer of the model. */
#ifndef LAYERS_H
#define LAYERS_H

#include "breakdown.h"

/* Each row's key is JSON: a number, or a string such as "(no layer)". */
void layers_make(struct breakdown *layers, struct comparison *comparison);

/* Only with --layers. */
void layers_add_sentence(struct buffer *out, const struct breakdown *layers,
                         const struct comparison *comparison);
void layers_write(const struct breakdown *layers, struct comparison *comparison);

/* Whether either side has a numbered layer. */
bool layers_found(const struct breakdown *layers);

#endif
