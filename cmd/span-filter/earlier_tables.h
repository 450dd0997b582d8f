/*
 * The results of earlier stages, which are not true of a selection and so are left out.
 *
 * Two tables explain tags, and later stages need them. `layering` stays as it is. `steps` keeps the
 * steps that still have GPU work, with what their marks say and their kernels counted again.
 */
#ifndef SPAN_FILTER_EARLIER_TABLES_H
#define SPAN_FILTER_EARLIER_TABLES_H

#include "base/intern.h"
#include "stream/writer.h"

#define NO_STEP UINT32_MAX

/* All zero to begin with. */
struct earlier {
    struct intern dropped;    /* ids of tables */
    struct buffer step_lines; /* the table `steps` and its rows */
    struct intern pids,
        steps; /* a step is in the scope of its process plus one, and of 0 for all */
    struct step_sum *sums;
    size_t sum_capacity;
};

/* For a record that is no event. True if it must not be passed on. */
bool earlier_take(struct earlier *earlier, const struct record *record);

/* A number for the step of some GPU work, or NO_STEP. */
uint32_t earlier_step_of(struct earlier *earlier, const struct record *work);
void earlier_keep_work(struct earlier *earlier, uint32_t step, enum kind kind, int64_t dur_ns);

/* Writes the steps and a note of what was left out, and frees everything. */
void earlier_finish(struct earlier *earlier, struct writer *writer);

#endif
