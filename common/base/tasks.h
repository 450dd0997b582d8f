/* How many threads to use, and how to start one. */
#ifndef BASE_TASKS_H
#define BASE_TASKS_H

#include <pthread.h>

/* What --threads asked for, or for 0 the number of cores that this process may use. */
size_t tasks_thread_count(int64_t asked);

/* For work that cannot do without a thread of its own: dies if the system refuses one. */
pthread_t tasks_start_thread(void *(*run)(void *), void *context);

struct task {
    void *(*run)(void *context);
    void *context;
};

/* Runs them side by side, or one after the other if --threads or the system allows no thread. */
void tasks_run_both(struct task first, struct task second, int64_t threads);

#endif
