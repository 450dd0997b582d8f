/*
 * Everything that is legal and awkward. Times fall on a coarse grid, so that starts, ends and
 * launches often coincide, and there are few names, so that they often recur inside themselves.
 */
#include "workload.h"

enum { TICK_NS = 10000, TICKS = 60, STEP_NS = (TICKS + 2) * TICK_NS };
enum { MAX_DEPTH = 6, CROSSING_RANGES = 4, LAUNCHES = 12 };

/* Every process counts its correlation ids from 1, and numbers the domains in its own way. */
static const struct process processes[] = {
    {300, "rank0", {"alpha", "beta"}},
    {301, "rank1", {"beta", "alpha"}},
    {302, "rank2", {"alpha", "beta"}},
};

/* Two to a process. One thread id is in all of them, as can happen in containers. */
static const struct thread threads[] = {
    {0, 300, "main"},  {0, 77, "worker"}, {1, 301, "main"},
    {1, 77, "worker"}, {2, 302, "main"},  {2, 77, "worker"},
};

static const char *const domains[] = {DEFAULT_DOMAIN, "alpha", "beta"};
static const char *const names[] = {
    "a",        "b",      "recur", "recur",  "recur",
    " padded ", "padded", "",      "x;y\\z", "say \"hi\"\t\xe8\xa1\xa8"};
static const struct kernel kernels[] = {
    {"void tiny<float>(T1 *)", "tiny", 900},
    {"void tiny<double>(T1 *)", "tiny", 7000},
    {"slow(int, char const *)", "slow", 90000},
};

/* Steps are played from both ends of the run towards its middle. */
static int64_t time_of(const struct workload *run, int64_t tick)
{
    int64_t slot = run->step % 2 == 0 ? run->step / 2 : run->step_count - 1 - run->step / 2;

    return slot * STEP_NS + (tick + 1) * TICK_NS;
}

/* Only their order could tell two ranges with the same times apart, so they get the same name. */
static void name_like_its_double(struct workload *run, struct range *range)
{
    for (const struct range *other = run->ranges; other < range; other++) {
        if (other->thread == range->thread && other->start_ns == range->start_ns &&
            other->end_ns == range->end_ns) {
            range->domain = other->domain;
            range->name = other->name;
        }
    }
}

static struct range *add_range(struct workload *run, size_t thread, int64_t from, int64_t to)
{
    const char *domain = domains[random_index(run, COUNT_OF(domains))];
    const char *name = names[random_index(run, COUNT_OF(names))];
    size_t index = range_open(run, thread, domain, name);
    struct range *range = &run->ranges[index];

    range->start_ns = time_of(run, from);
    range->end_ns = time_of(run, to);
    range->registered = random_one_in(run, 2);
    name_like_its_double(run, range);
    return range;
}

static void add_nested(struct workload *run, size_t thread, int64_t from, int64_t to, int depth)
{
    for (int64_t left = random_between(run, depth == 0, 3); left > 0; left--) {
        int64_t start = random_between(run, from, from + (to - from) / 4);
        int64_t end = random_between(run, start, to);

        add_range(run, thread, start, end);
        if (depth < MAX_DEPTH && end > start)
            add_nested(run, thread, start, end, depth + 1);
        from = end;
    }
}

static void add_crossing(struct workload *run, size_t thread)
{
    int64_t start = random_between(run, 0, TICKS);
    int64_t end = random_between(run, start, (start + TICKS) / 2);
    struct range *range = add_range(run, thread, start, end);

    range->may_cross = true;
    if (random_one_in(run, 3))
        range->end_thread = thread ^ 1;
}

static void add_graph_nodes(struct workload *run, size_t thread, const struct kernel *kernel)
{
    size_t call = call_make(run, thread, API_GRAPH_LAUNCH);

    for (int64_t node = random_between(run, 1, 4); node > 0; node--) {
        struct work work = {.kind = WORK_KERNEL, .kernel = kernel, .graph_node = node};

        work_queue(run, call, work, kernel->typical_ns);
    }
}

static void add_call(struct workload *run, size_t thread)
{
    const struct kernel *kernel = &kernels[random_index(run, COUNT_OF(kernels))];
    size_t call;

    switch (random_index(run, 9)) {
    case 0:
        launch_transfer(run, thread, WORK_COPY_IN, 100000);
        break;
    case 1:
        launch_transfer(run, thread, WORK_FILL, 4096);
        break;
    case 2:
        add_graph_nodes(run, thread, kernel);
        break;
    case 3:
        call = call_make(run, thread, API_GRAPH_LAUNCH);
        work_queue(run, call, (struct work){.kind = WORK_GRAPH}, 40000);
        break;
    case 4: /* as when a graph is being captured: a launch without work */
        call_make(run, thread, API_LAUNCH);
        break;
    case 5:
        launch_kernel(run, thread, API_DRIVER_LAUNCH, kernel);
        break;
    default:
        launch_kernel(run, thread, API_LAUNCH, kernel);
    }
}

/* On a tick, or one nanosecond to either side of it. */
static void add_launch(struct workload *run, size_t thread)
{
    run->thread_ns[thread] = time_of(run, random_between(run, 0, TICKS));
    run->thread_ns[thread] += random_between(run, -1, 1);
    add_call(run, thread);
    if (random_one_in(run, 8))
        call_forget(run);
    else
        run->calls[run->call_count - 1].backtraced = random_one_in(run, 4);
}

static void play_step(struct workload *run)
{
    for (size_t thread = 0; thread < COUNT_OF(threads); thread++) {
        run->gpu_ns[threads[thread].process] = time_of(run, 0);
        add_nested(run, thread, 0, TICKS, 0);
        for (int i = 0; i < CROSSING_RANGES; i++)
            add_crossing(run, thread);
        for (int i = 0; i < LAUNCHES; i++)
            add_launch(run, thread);
    }
}

const struct scenario chaos_scenario = {processes,         COUNT_OF(processes), threads,
                                        COUNT_OF(threads), play_step,           .shuffled = true};
