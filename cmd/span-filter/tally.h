/* What span-filter kept and what it left out, for the table `selection`. */
#ifndef SPAN_FILTER_TALLY_H
#define SPAN_FILTER_TALLY_H

#include "criteria.h"
#include "ranges/cover.h"

/* All zero to begin with. */
struct tally {
    int64_t ranges, first_start, last_end;
    int64_t dropped_ranges;
    int64_t operations, dropped_operations;
    int64_t gpu_ns, dropped_gpu_ns;
};

/* Events may come in any order. */
void tally_add(struct tally *tally, enum kind kind, int64_t start, int64_t dur_ns, bool kept);

void tally_write(const struct tally *tally, const struct criteria *criteria,
                 const struct cover *windows, struct writer *writer);

#endif
