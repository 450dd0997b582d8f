/* Independent pieces of work, run side by side. Their results must not depend on the order. */
#ifndef BASE_TASKS_H
#define BASE_TASKS_H

#include <pthread.h>

struct task {
    void (*run)(void *context);
    void *context;
};

/* What --threads asked for, or for 0 the number of cores that this process may use. */
size_t tasks_thread_count(int64_t asked);

/* Returns when all are done. The calling thread is one of the `threads`. */
void tasks_run(const struct task *tasks, size_t count, size_t threads);

/* For work that cannot do without a thread of its own: dies if the system refuses one. */
pthread_t tasks_start_thread(void *(*run)(void *), void *context);

#endif
