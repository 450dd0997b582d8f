/* Numbers the threads and processes of a source from 0, in order of first appearance. */
#ifndef RANGES_THREADS_H
#define RANGES_THREADS_H

#include "base/intern.h"
#include "stream/record.h"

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
};

/* The thread of a range, or the one that launched some GPU work. */
uint32_t threads_find(struct threads *threads, const struct record *event);

static inline uint32_t threads_process(const struct threads *threads, uint32_t thread)
{
    return intern_scope(&threads->threads, thread);
}

void threads_free(struct threads *threads);

#endif
