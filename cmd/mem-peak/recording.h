/* Collects what a source says of device memory. Steps follow the events, so samples must wait. */
#ifndef MEM_PEAK_RECORDING_H
#define MEM_PEAK_RECORDING_H

#include "base/intmap.h"
#include "graph/scope.h"
#include "ranges/threads.h"
#include "stream/reader.h"

/* From `start` to just before `end`. */
struct period {
    int64_t start, end;
};

/* In order, and disjoint. All zero is empty. */
struct periods {
    struct period *items;
    size_t count, capacity;
};

/* Periods come in order of their starts. One that touches the last is joined to it. */
void periods_add(struct periods *periods, struct period period);

/* An allocation or a release. */
struct sample {
    int64_t ts_ns, bytes, allocated;
    int64_t reserved; /* negative if it is not known */
    int64_t id;       /* as in the stream */
    uint32_t owner;
};

/* The memory that one process has on one device. */
struct pool {
    int64_t reserved, sample_count;
    bool is_relative; /* levels count from the start of the recording */
    bool is_unpaired; /* releases do not name their allocations */
};

struct step {
    struct period period;
    int64_t number;
    uint32_t process; /* INTERN_NONE for every process */
    bool in_phase;
};

/* Allocations that failed. The rest is of the first. */
struct failures {
    int64_t count, ts_ns, bytes;
    uint32_t device, owner;
};

/* Set the first two, and leave the rest zero. */
struct recording {
    struct scope *scope;
    struct sorter *samples; /* by pool, then in stream order */

    struct intern names;     /* of devices, processes, ranges and operators */
    struct intern pool_keys; /* a device, in the scope of the name of its process */
    struct intern owners;    /* an operator, in the scope of the name of its range */
    struct pool *pools;
    struct intmap capacities; /* in bytes, by the name of a device */
    struct step *steps;
    struct periods windows;
    struct failures failures;
    struct period extent; /* of all events, and time 0 */

    struct threads threads;
    struct model_memo known; /* the traits of a range */
    struct open_names *open; /* for each thread */
    size_t step_count, pool_capacity, step_capacity, open_capacity;
    struct buffer scratch;
};

void recording_add(struct recording *recording, const struct reader *reader);

/* Either may be empty. */
static inline struct text recording_operator(const struct recording *recording, uint32_t owner)
{
    return intern_text(&recording->owners, owner);
}

static inline struct text recording_range(const struct recording *recording, uint32_t owner)
{
    return intern_text(&recording->names, intern_scope(&recording->owners, owner));
}

void recording_free(struct recording *recording);

#endif
