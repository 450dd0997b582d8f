/*
 * Finds the collective that a kernel runs, from the call on the host within which it was launched.
 * Calls in a batch launch nothing themselves: one kernel for all is launched when the batch ends.
 */
#ifndef DECODE_COLLECTIVE_CALLS_H
#define DECODE_COLLECTIVE_CALLS_H

#include "base/intmap.h"
#include "decode/collective.h"
#include "io/sorter.h"

enum collective_role {
    COLLECTIVE_CALL,
    COLLECTIVE_FALLBACK, /* counts only if it lies in no COLLECTIVE_CALL */
    COLLECTIVE_BATCH_START,
    COLLECTIVE_BATCH_END,
};

struct collective_call {
    enum collective_role role;
    int64_t thread, start, end;
    struct collective collective;
};

/* Calls of one thread, taken together. */
struct collective_batch {
    struct collective first;
    int64_t calls, sends, receives;
    int64_t bytes, received_bytes; /* the first is of all but receives; negative if unknown */
    uint64_t peers;                /* a bit for each that was sent to, modulo 64 */
    bool mixes_operations, mixes_groups, mixes_types, mixes_sizes;
};

struct collective_calls {
    struct sorter *sorter;
    const struct sorted_item *next;
    bool is_reading;
    bool marks_starts; /* the decoder sets it if every batch has a COLLECTIVE_BATCH_START */
    struct intmap places;
    struct collective_thread *threads;
    size_t thread_capacity;
};

void collective_calls_init(struct collective_calls *calls, size_t memory);
/* Whether a kernel of this name can be that of a call. */
bool collective_kernel_is_of_library(struct text kernel);

void collective_calls_free(struct collective_calls *calls);

/* In any order. */
void collective_calls_add(struct collective_calls *calls, const struct collective_call *call);

/*
 * The thread's state if it was in a call at that time, or NULL. The first use ends the adding, and
 * times must not fall.
 */
struct collective_thread *collective_calls_find(struct collective_calls *calls, int64_t thread,
                                                int64_t launch_ns);

/* What a kernel that the thread launches now runs. NULL if it is not the library's, by its name. */
const struct collective_batch *collective_calls_launch(struct collective_thread *thread,
                                                       struct text kernel);

/* The batch as one collective, with only what its calls have in common. */
struct collective collective_of_batch(const struct collective_batch *batch);

#endif
