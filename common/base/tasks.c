#include "base/tasks.h"

#include <sched.h>

#include "base/cpu_quota.h"
#include "base/error.h"
#include "base/text.h"

size_t tasks_thread_count(int64_t asked)
{
    cpu_set_t allowed;

    if (asked > 0)
        return (size_t)asked;

    /* It fails only on a machine with more cores than the set can hold. */
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (size_t)CPU_COUNT(&allowed)
                                                                       : CPU_SETSIZE;

    return size_min(cores, cpu_quota_cores("/proc/self/cgroup", "/sys/fs/cgroup"));
}

pthread_t tasks_start_thread(void *(*run)(void *), void *context)
{
    pthread_t thread;

    if (pthread_create(&thread, NULL, run, context) != 0)
        die("cannot start a thread, for want of memory or of processes; run fewer jobs at once, or "
            "raise ulimit -v or -u");
    return thread;
}

void tasks_run_both(struct task first, struct task second, int64_t threads)
{
    pthread_t thread;
    bool is_parallel = tasks_thread_count(threads) > 1 &&
                       pthread_create(&thread, NULL, first.run, first.context) == 0;

    if (!is_parallel)
        first.run(first.context);
    second.run(second.context);
    if (is_parallel)
        pthread_join(thread, NULL);
}
