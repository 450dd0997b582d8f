/* Follows each process through its steps, sums their kernels, and writes the table. */
#ifndef STEPS_H
#define STEPS_H

#include "rules.h"
#include "stream/writer.h"

enum { NO_STEP = -1 };

struct tag {
    int64_t step; /* or NO_STEP */
    enum phase phase;
    bool is_doubtful; /* it holds only if the process begins another step */
};

/* What decides the step of some GPU work, and the result. */
struct work {
    int64_t ts_ns, dur_ns; /* its launch, or else its start; its run time */
    uint32_t process;
    bool is_kernel, is_launched, is_migration, has_time;
    struct tag tag;
};

struct steps {
    struct intern pids;
    uint32_t pid_guess;
    struct model_memo known_processes;
    struct intern side_threads; /* each in the scope of its process */
    struct process *processes;
    size_t capacity;
    uint32_t stepping;       /* how many processes have steps */
    uint32_t doubting;       /* how many of them are in a step with doubtful work */
    uint32_t latest_process; /* to begin a step */
    struct sorter *ended;    /* by process, then number */
    bool are_inferred;
    bool go_by_start; /* for the caller to set: work needs no launch to get a step */
};

void steps_init(struct steps *steps, size_t memory);

/* For steps_process(). */
uint32_t steps_look_up_process(struct steps *steps, const struct record *event);

/* The number of the event's process. */
static inline uint32_t steps_process(struct steps *steps, const struct record *event)
{
    uint32_t *id = model_memo_find(&steps->known_processes, event, FIELD_BIT(FIELD_PID));

    if (*id == MEMO_NONE)
        *id = steps_look_up_process(steps, event);
    return *id;
}

/*
 * Whether the event is of a thread that runs beside the one whose steps count, as with a thread for
 * each GPU. Such a thread opens a like range while the other has one open. `reading` is that of a
 * range that marks or names a step, and else NULL.
 */
bool steps_runs_beside(struct steps *steps, const struct record *event,
                       const struct reading *reading);

/* Begins a step of the range's process, unless the range lies within the mark of the last. */
void steps_mark(struct steps *steps, const struct record *range, struct reading reading);

/* Begins a step that takes no work beyond its end. The name may be empty. */
void steps_infer(struct steps *steps, uint32_t process, int64_t ts_ns, int64_t dur_ns,
                 struct text name);

/* The work has no step yet. */
struct work steps_read_work(struct steps *steps, const struct record *record);

/* Counts the work in the step that its process is in, if any. Inferred steps need no `name`. */
struct tag steps_add_work(struct steps *steps, const struct work *work, struct text name);

/* The work's tag, unless it is doubtful and its process has begun no further step. */
struct tag steps_settle(const struct steps *steps, const struct work *work);

/* Whether the record is the table or a note of an earlier run, which no longer holds. */
bool steps_replace(const struct record *record);

/* Ends the last steps too, so call it once. */
void steps_write(struct steps *steps, struct writer *writer);

void steps_free(struct steps *steps);

#endif
