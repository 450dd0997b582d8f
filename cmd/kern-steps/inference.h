/* Gathers what each process of a source did, and then finds its iterations. */
#ifndef INFERENCE_H
#define INFERENCE_H

#include "boundaries.h"
#include "steps.h"

struct inference {
    size_t memory;
    struct history first;  /* of process 0, which is often the only one */
    struct sorter *events; /* of the others, by process; NULL once it is given up or done */
    int64_t start_ns;      /* of the first event */
    bool has_launches;
    struct model_memo devices; /* their hashes */

    struct sorter *iterations; /* by their start */
    const struct sorted_item *next;
    int64_t all_kernels, step_kernels, step_count, process_count;
};

void inference_init(struct inference *inference, size_t memory);

/* Takes any event. `reading` is that of its name; a range without one is passed over. */
void inference_add(struct inference *inference, struct steps *steps, const struct record *record,
                   const struct reading *reading);

/* Ends the adding. Returns whether any process has iterations. */
bool inference_run(struct inference *inference);

/* Begins the steps that start by this time, which must not fall from call to call. */
void inference_mark_until(struct inference *inference, struct steps *steps, int64_t ts_ns);

void inference_write_note(const struct inference *inference, struct writer *writer);
void inference_free(struct inference *inference);

#endif
