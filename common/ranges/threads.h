/* Numbers the threads and processes of a source from 0, in order of first appearance. */
#ifndef RANGES_THREADS_H
#define RANGES_THREADS_H

#include "base/intern.h"
#include "stream/models.h"

#define THREAD_FIELDS (FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID) | FIELD_BIT(FIELD_TRACK))

/* All zero to begin with. */
struct threads {
    struct intern tracks;
    struct intern processes; /* pid, in the scope of its track */
    struct intern threads;   /* tid, in the scope of its process */
    struct {
        bool known;
        int64_t pid, tid;
        uint32_t thread;
    } latest;
    struct model_memo known;
};

/* For threads_find(). */
uint32_t threads_look_up(struct threads *threads, const struct record *event);

/* The thread of a range, or the one that launched some GPU work. */
static inline uint32_t threads_find(struct threads *threads, const struct record *event)
{
    uint32_t *thread = model_memo_find(&threads->known, event, THREAD_FIELDS);

    if (*thread == MEMO_NONE)
        *thread = threads_look_up(threads, event);
    return *thread;
}

static inline uint32_t threads_process(const struct threads *threads, uint32_t thread)
{
    return intern_scope(&threads->threads, thread);
}

void threads_free(struct threads *threads);

#endif
