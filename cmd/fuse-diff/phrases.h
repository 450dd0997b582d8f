/* Phrases for the report. Each is appended to `out`. */
#ifndef PHRASES_H
#define PHRASES_H

#include "comparison.h"

/* "pow, mean, add" for plain kernels, brief names for others, and "copy ×3" for repeats. */
void phrase_kernels(struct buffer *out, const struct slot *slots, size_t count);

/* Why the block, which is a fusion, looks like one. */
void phrase_evidence(struct buffer *out, const struct block *block);

/* "b (AMD)": two labels can be hard to tell apart, and the titles of columns use the letters. */
void phrase_side(struct buffer *out, const struct comparison *comparison, int side);

/* "24 of 24 layers", or "the step" where there is only one. */
void phrase_recurrence(struct buffer *out, const struct comparison_side *side, int64_t groups);

/* "layer", "step", or "recording" where there are neither. */
const char *phrase_unit(const struct comparison_side *side);

extern const char *const relation_names[];

#endif
