#include "base/tasks.h"

#include <stdatomic.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/number.h"

struct queue {
    const struct task *tasks;
    size_t count;
    atomic_size_t next;
};

/* The cores that taskset or a cpuset leaves this process, or 0 where the system does not say. */
static int64_t allowed_cores(void)
{
    static const char key[] = "\nCpus_allowed:", digits[] = "0123456789abcdef";
    FILE *file = fopen("/proc/self/status", "re");
    char status[8192];
    int64_t count = 0;

    if (!file)
        return 0;
    status[fread(status, 1, sizeof status - 1, file)] = '\0';
    fclose(file);

    const char *mask = strstr(status, key);

    for (const char *at = mask ? mask + strlen(key) : ""; *at && *at != '\n'; at++) {
        const char *digit = strchr(digits, *at);

        count += digit ? __builtin_popcount((unsigned)(digit - digits)) : 0;
    }
    return count;
}

size_t tasks_thread_count(int64_t asked)
{
    if (asked > 0)
        return (size_t)asked;

    int64_t online = number_max(sysconf(_SC_NPROCESSORS_ONLN), 1), allowed = allowed_cores();

    return (size_t)(allowed ? number_min(allowed, online) : online);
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
