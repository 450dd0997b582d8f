#include "base/tasks.h"

#include <sched.h>
#include <stdatomic.h>

#include "base/alloc.h"
#include "base/error.h"

struct queue {
    const struct task *tasks;
    size_t count;
    atomic_size_t next;
};

size_t tasks_thread_count(int64_t asked)
{
    cpu_set_t allowed;

    if (asked > 0)
        return (size_t)asked;
    /* It fails only on a machine with more cores than the set can hold. */
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed)
                                                               : CPU_SETSIZE;
}

static void *work(void *argument)
{
    struct queue *queue = argument;

    for (size_t i; (i = queue->next++) < queue->count;)
        queue->tasks[i].run(queue->tasks[i].context);
    return NULL;
}

void tasks_run(const struct task *tasks, size_t count, size_t threads)
{
    struct queue queue = {.tasks = tasks, .count = count};
    pthread_t *workers = alloc_zeroed(count, sizeof *workers);
    size_t started = 0;

    /* If the system refuses a thread, the others do its share. */
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&workers[started], NULL, work, &queue) == 0)
        started++;
    work(&queue);
    while (started > 0)
        pthread_join(workers[--started], NULL);
    free(workers);
}

pthread_t tasks_start_thread(void *(*run)(void *), void *context)
{
    pthread_t thread;

    if (pthread_create(&thread, NULL, run, context) != 0)
        die("cannot start a thread, for want of memory or of processes; run fewer jobs at once, or "
            "raise ulimit -v or -u");
    return thread;
}
