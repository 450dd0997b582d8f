/*
 * The names and shapes of ranges. They recur, so a sorter holds a number in place of each while
 * there is room to remember them.
 */
#ifndef DECODE_RANGE_LABELS_H
#define DECODE_RANGE_LABELS_H

#include "base/buffer.h"
#include "base/intern.h"

/* Set the first two, and leave the rest zero. */
struct range_labels {
    bool keeps_raw_names, keeps_shapes;
    bool has_shapes;
    struct intern parts; /* names, and shapes in the scope of their name */
    struct buffer scratch;
};

/* Appends to `payload` what stands for the label of a range that the profile calls `raw`. */
void range_labels_add(struct range_labels *labels, struct text raw, struct buffer *payload);

/* Appends the members of a payload that begins so, and goes on as JSON. */
void range_labels_describe(const struct range_labels *labels, struct text payload,
                           struct buffer *out);

void range_labels_free(struct range_labels *labels);

#endif
