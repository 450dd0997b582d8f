/* What span-filter kept and what it left out, for the table `selection`. */
#ifndef SPAN_FILTER_TALLY_H
#define SPAN_FILTER_TALLY_H

#include "criteria.h"
#include "io/spool.h"
#include "ranges/cover.h"

struct tallied {
    int64_t ts_ns, dur_ns;
    uint32_t device; /* INTERN_NONE unless it is GPU work with a start */
    enum kind kind;
};

struct tally {
    int64_t ranges, first_start, last_end;
    int64_t dropped_ranges;
    int64_t operations, dropped_operations;
    int64_t gpu_ns, dropped_gpu_ns;

    struct intern devices;
    struct kept_span *spans; /* by device */
    size_t span_capacity;
    struct spool dropped_work;
};

void tally_init(struct tally *tally, size_t memory);
void tally_free(struct tally *tally);

struct tallied tally_describe(struct tally *tally, const struct record *event);

/* Events may come in any order. */
void tally_add(struct tally *tally, struct tallied event, bool kept);

void tally_write(struct tally *tally, const struct criteria *criteria, const struct cover *windows,
                 struct writer *writer);

#endif
