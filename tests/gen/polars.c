/*
 * cudf-polars running queries on remote Parquet files, one iteration of one query to a step.
 *
 * Only "ConvertIR" and the unannotated launch lie outside the "Query N - Iteration M" windows.
 * "Cache" straddles each window's start, and launches its kernel before the window opens.
 */
#include "workload.h"

#define POLARS "cudf_polars"
#define CUDF "libcudf"
#define KVIKIO "libkvikio"

enum { MAIN, PREFETCH, POOL, POOL_SIZE = 4 };

static const struct process processes[] = {{5200, "python", {POLARS, CUDF, KVIKIO}}};
static const struct thread threads[] = {
    {0, 5200, "python"},   {0, 5230, "prefetch"}, {0, 5241, "kvikio_0"},
    {0, 5242, "kvikio_1"}, {0, 5243, "kvikio_2"}, {0, 5244, "kvikio_3"},
};

static const char *const windows[] = {"Query 1 - Iteration 0", "Query 1 - Iteration 1",
                                      "Query 3 - Iteration 0", "Query 3 - Iteration 1"};

static const char read_name[] =
    "std::size_t kvikio::RemoteHandle::read(void*, std::size_t, std::size_t)";
static const char request_name[] = "std::future<long unsigned int> kvikio::RemoteHandle::pread("
                                   "void*, std::size_t, std::size_t, std::size_t)";

static const struct kernel decode = {
    "void cudf::io::parquet::detail::<unnamed>::decode_page_data<unsigned char, (int)128>("
    "cudf::io::parquet::detail::PageInfo *, unsigned long, unsigned long)",
    "decode_page_data", 1900000};
static const struct kernel transform = {
    "void cub::detail::transform::transform_kernel<cub::detail::transform::policy_hub<(bool)0>, "
    "long, cudf::binops::compiled::binary_op_device_dispatcher<cudf::binops::compiled::ops::Mul>>("
    "T2, int, T3)",
    "transform_kernel", 240000};
static const struct kernel probe = {
    "void cuco::detail::open_addressing_ns::retrieve<(bool)0, (int)128, cuco::pair<unsigned int, "
    "int> *, cuco::static_multiset_ref<cuco::pair<unsigned int, int>>>(T3, long, T4)",
    "retrieve", 2600000};
static const struct kernel aggregate = {
    "cudf::groupby::detail::hash::<unnamed>::single_pass_shmem_aggs_kernel(int, const unsigned int "
    "*, bool, int *, cudf::table_device_view, cudf::mutable_table_device_view)",
    "single_pass_shmem_aggs_kernel", 1400000};
static const struct kernel sort = {
    "void cub::detail::merge_sort::DeviceMergeSortMergeKernel<cub::detail::merge_sort::policy_hub<"
    "int *>::Policy600, int *, cudf::row::lexicographic::less_comparator>(bool, T2, T3)",
    "DeviceMergeSortMergeKernel", 450000};

/* A query plan, from its root down to the node above the scan. Each node encloses its input. */
static const struct node {
    const char *name, *function;
    const struct kernel *kernel;
} plan[] = {
    {"Sort", "sorted_order", &sort},
    {"GroupBy", "aggregate", &aggregate},
    {"Select", "binary_operation", &transform},
    {"Join", "inner_join", &probe},
    {"Filter", "apply_boolean_mask", &transform},
};

/* The C++ libraries register their names, and Python does not. */
static size_t enter(struct workload *run, size_t thread, const char *domain, const char *name)
{
    size_t range = range_open(run, thread, domain, name);

    run->ranges[range].registered = strcmp(domain, POLARS) != 0;
    thread_spend(run, thread, run->ranges[range].registered ? 8000 : 120000);
    return range;
}

static void leave(struct workload *run, size_t range)
{
    size_t thread = run->ranges[range].thread;

    thread_spend(run, thread, 5000);
    range_close(run, range);
    thread_spend(run, thread, 2000);
}

/* The payload of a "task" is a counter, not bytes. */
static int64_t play_read(struct workload *run, size_t thread, int64_t number)
{
    int64_t bytes = random_between(run, 1, 8) << 20;
    size_t task, read;

    thread_wait_until(run, thread, run->thread_ns[MAIN]);
    task = enter(run, thread, KVIKIO, "task");
    run->ranges[task].payload = number;
    read = enter(run, thread, KVIKIO, read_name);
    run->ranges[read].payload = bytes;
    run->ranges[read].is_read = true;
    thread_spend(run, thread, 1500000 + bytes);
    launch_transfer(run, thread, WORK_COPY_IN, bytes);
    leave(run, read);
    leave(run, task);
    return bytes;
}

static void play_scan(struct workload *run)
{
    size_t scan = enter(run, MAIN, POLARS, "Scan");
    size_t reader = enter(run, MAIN, CUDF, "read_parquet");
    size_t request = enter(run, MAIN, KVIKIO, request_name);
    int64_t pieces = random_between(run, 3, 7);

    for (int64_t piece = 0; piece < pieces; piece++) {
        int64_t bytes = play_read(run, POOL + (size_t)piece % POOL_SIZE, piece + 1);

        run->ranges[request].payload += bytes;
    }
    leave(run, request);
    for (size_t thread = POOL; thread < POOL + POOL_SIZE; thread++)
        thread_wait_until(run, MAIN, run->thread_ns[thread]);
    launch_kernel(run, MAIN, API_LAUNCH, &decode);
    gpu_synchronize(run, MAIN);
    leave(run, reader);
    leave(run, scan);
}

static void play_function(struct workload *run, const struct node *node)
{
    size_t range = enter(run, MAIN, CUDF, node->function);

    launch_transfer(run, MAIN, WORK_FILL, 64 << 10);
    for (int64_t left = random_between(run, 1, 4); left > 0; left--)
        launch_kernel(run, MAIN, API_LAUNCH, node->kernel);
    gpu_synchronize(run, MAIN);
    leave(run, range);
}

static void play_plan(struct workload *run)
{
    size_t nodes[COUNT_OF(plan)];

    for (size_t i = 0; i < COUNT_OF(plan); i++)
        nodes[i] = enter(run, MAIN, POLARS, plan[i].name);
    play_scan(run);
    for (size_t i = COUNT_OF(plan); i-- > 0;) {
        play_function(run, &plan[i]);
        leave(run, nodes[i]);
    }
}

static void play_preparation(struct workload *run)
{
    size_t range;

    launch_kernel(run, MAIN, API_LAUNCH, &transform);
    range = enter(run, MAIN, POLARS, "ConvertIR");
    launch_kernel(run, MAIN, API_LAUNCH, &transform);
    thread_spend(run, MAIN, 1200000);
    leave(run, range);
}

static void play_step(struct workload *run)
{
    size_t cache, window, execute;

    play_preparation(run);
    thread_wait_until(run, PREFETCH, run->thread_ns[MAIN]);
    cache = enter(run, PREFETCH, POLARS, "Cache");
    launch_kernel(run, PREFETCH, API_LAUNCH, &transform);
    thread_wait_until(run, MAIN, run->thread_ns[PREFETCH]);

    window = enter(run, MAIN, POLARS, windows[(size_t)run->step % COUNT_OF(windows)]);
    thread_wait_until(run, PREFETCH, run->thread_ns[MAIN]);
    leave(run, cache);
    execute = enter(run, MAIN, POLARS, "ExecuteIR");
    play_plan(run);
    launch_transfer(run, MAIN, WORK_COPY_OUT, 32 << 10);
    leave(run, execute);
    leave(run, window);
}

const struct scenario polars_scenario = {processes, COUNT_OF(processes), threads, COUNT_OF(threads),
                                         play_step};
