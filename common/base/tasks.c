#include "base/tasks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/alloc.h"

struct queue {
    const struct task *tasks;
    size_t count;
    atomic_size_t next;
};

size_t tasks_thread_count(int64_t asked)
{
    int64_t count = asked > 0 ? asked : sysconf(_SC_NPROCESSORS_ONLN);

    return count > 0 ? (size_t)count : 1;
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
