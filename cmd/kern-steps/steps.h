/* Follows each process through its steps, sums their kernels, and writes the table. */
#ifndef STEPS_H
#define STEPS_H

#include "rules.h"
#include "stream/writer.h"

enum { NO_STEP = -1 };

struct tag {
    int64_t step; /* or NO_STEP */
    enum phase phase;
};

struct steps {
    struct intern pids; /* of the processes that have steps */
    struct process *processes;
    size_t capacity;
    uint32_t latest_process; /* to begin a step */
    struct sorter *ended;    /* by process, then number */
};

void steps_init(struct steps *steps, size_t memory);

/* Begins a step of the range's process, unless the range lies within the mark of the last. */
void steps_mark(struct steps *steps, const struct record *range, struct reading reading);

/* Counts the work in the step that its process is in, if any. */
struct tag steps_add_work(struct steps *steps, const struct record *work);

/* Whether the record belongs to the table of an earlier run, whose numbers no longer hold. */
bool steps_replace(const struct record *record);

/* Ends the last steps too, so call it once. */
void steps_write(struct steps *steps, struct writer *writer);

void steps_free(struct steps *steps);

#endif
