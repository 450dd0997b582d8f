#include "gpu.h"

#include "copies.h"
#include "stream/notes.h"

#define CALL_TABLE "CUPTI_ACTIVITY_KIND_RUNTIME"

/* With backtraces on, a call has a second, slightly wider row of this class. */
enum { BACKTRACE_TWIN = 67 };

struct work {
    int64_t start, end, thread, stream;
    int64_t name_id;
    int32_t device;
    uint8_t kind;
    bool has_device, has_stream, has_name_id, has_launch, is_migration;
    /* Whatever else this work alone has follows, as JSON members. */
};

/* Every table of work has these columns, and then its own. */
enum { START, END, PROCESS, CORRELATION, DEVICE, STREAM, NODE, OWN };
#define WORK_COLUMNS                                                                               \
    "start", "end", "globalPid", "correlationId", "deviceId", "streamId", "graphNodeId"

enum { NAME = OWN, FALLBACK_NAME, GRID, BLOCK = GRID + 3 };
enum { BYTES = OWN, DIRECTION, FROM, TO };
enum { FILLED = BYTES + 1 };
enum { GRAPH_ID = OWN };

static const char *const work_tables[] = {
    [KIND_KERNEL] = "CUPTI_ACTIVITY_KIND_KERNEL",
    [KIND_MEMCPY] = "CUPTI_ACTIVITY_KIND_MEMCPY",
    [KIND_MEMSET] = "CUPTI_ACTIVITY_KIND_MEMSET",
    [KIND_GRAPH] = "CUPTI_ACTIVITY_KIND_GRAPH_TRACE",
};

void gpu_init(struct gpu *gpu, struct database *database, const struct capture *capture,
              const struct settings *settings)
{
    size_t eighth = (size_t)settings->memory / 8;

    *gpu = (struct gpu){.settings = settings,
                        .capture = capture,
                        .database = database,
                        .events = sorter_new(2 * eighth)};
    join_init(&gpu->join, 3 * eighth);
    strings_init(&gpu->strings, database);
}

int64_t gpu_estimate_rows(struct gpu *gpu)
{
    int64_t rows = database_estimate_rows(gpu->database, CALL_TABLE);

    for (size_t i = 0; i < COUNT_OF(work_tables); i++)
        rows += database_estimate_rows(gpu->database, work_tables[i]);
    return rows;
}

/* Any call may have launched something: new ways to do so keep appearing, so names are no guide. */
static void visit_call(void *context, const struct row *row)
{
    struct gpu *gpu = context;
    int64_t thread, correlation;

    if (row_find_int(row, 1, &thread) && row_find_int(row, 2, &correlation))
        join_add_launch(&gpu->join, (struct sort_key){correlation, process_of(thread)},
                        (struct launch){.start = capture_time(gpu->capture, row, 0),
                                        .thread = (uint32_t)(thread & ID_MASK),
                                        .rank = row_int_or(row, 3, 0) == BACKTRACE_TWIN});
}

/* TARGET_INFO_CUDA_DEVICE names a process by its pid alone, without the machine. */
static uint64_t cuda_device_key(int64_t pid, int32_t cuda_id)
{
    return (uint64_t)pid << 32 | (uint32_t)cuda_id;
}

static int32_t device_number(const struct row *row, size_t column)
{
    int64_t number = row_int(row, column);

    if (number != (int32_t)number)
        row_die(row, column, "is too large");
    return (int32_t)number;
}

static void visit_cuda_device(void *context, const struct row *row)
{
    enum { PID, CUDA_ID, GPU_ID };
    struct gpu *gpu = context;

    if (row_has(row, PID) && row_has(row, CUDA_ID) && row_has(row, GPU_ID))
        *intmap_add(&gpu->gpu_ids,
                    cuda_device_key(row_int(row, PID), device_number(row, CUDA_ID))) =
            device_number(row, GPU_ID);
}

/* Each process numbers the GPUs that it can see from 0, and its work carries that number. */
static int32_t gpu_of_work(const struct gpu *gpu, const struct row *row)
{
    int32_t cuda_id = device_number(row, DEVICE);
    int64_t process;
    const int64_t *gpu_id =
        gpu->gpu_ids.count && row_find_int(row, PROCESS, &process)
            ? intmap_find(&gpu->gpu_ids, cuda_device_key(pid_of(process), cuda_id))
            : NULL;

    return gpu_id ? (int32_t)*gpu_id : cuda_id;
}

static struct work begin_work(struct gpu *gpu, const struct row *row, enum kind kind)
{
    struct work work = {.start = capture_time(gpu->capture, row, START),
                        .end = capture_time(gpu->capture, row, END),
                        .kind = (uint8_t)kind};

    work.has_stream = row_find_int(row, STREAM, &work.stream);
    work.has_device = row_has(row, DEVICE);
    if (work.has_device) {
        work.device = gpu_of_work(gpu, row);
        intmap_add(&gpu->devices, (uint64_t)work.device);
    }
    if (work.end < work.start) {
        gpu->backwards++;
        work.end = work.start;
    }
    gpu->members.size = 0;
    return work;
}

static struct work *store_work(struct sorter *sorter, struct sort_key key, const struct work *work,
                               struct text members)
{
    struct work *stored = sorter_add(sorter, key, sizeof *work + members.size);

    *stored = *work;
    memcpy(stored + 1, members.data, members.size);
    return stored;
}

static void add_without_launch(struct gpu *gpu, const struct work *work, struct text members)
{
    gpu->no_launch[work->kind] += !work->is_migration;
    store_work(gpu->events, order_of_work(work->start, work->start), work, members);
}

static void finish_work(struct gpu *gpu, const struct row *row, const struct work *work)
{
    struct sort_key key;
    bool has_process = row_find_int(row, PROCESS, &key.minor);

    if (work->kind == KIND_GRAPH || row_int_or(row, NODE, 0) != 0)
        buffer_add(&gpu->members, TEXT(",\"graph\":true"));
    if (has_process) {
        key.minor = process_of(key.minor);
        intmap_add(&gpu->processes, (uint64_t)key.minor);
    }
    if (has_process && row_find_int(row, CORRELATION, &key.major))
        store_work(gpu->join.work, key, work, buffer_text(&gpu->members));
    else
        add_without_launch(gpu, work, buffer_text(&gpu->members));
}

static void add_dimensions(struct buffer *out, const char *key, const struct row *row, size_t first)
{
    if (row_has(row, first))
        buffer_printf(out, ",\"%s\":[%lld,%lld,%lld]", key, (long long)row_int(row, first),
                      (long long)row_int_or(row, first + 1, 1),
                      (long long)row_int_or(row, first + 2, 1));
}

static void visit_kernel(void *context, const struct row *row)
{
    struct gpu *gpu = context;
    struct work work = begin_work(gpu, row, KIND_KERNEL);

    work.has_name_id =
        row_find_int(row, NAME, &work.name_id) || row_find_int(row, FALLBACK_NAME, &work.name_id);
    if (gpu->settings->grid) {
        add_dimensions(&gpu->members, "grid", row, GRID);
        add_dimensions(&gpu->members, "block", row, BLOCK);
    }
    finish_work(gpu, row, &work);
}

static void add_bytes(struct buffer *out, const struct row *row)
{
    if (row_has(row, BYTES)) {
        buffer_add(out, TEXT(",\"bytes\":"));
        json_add_int(out, row_int(row, BYTES));
    }
}

static void visit_copy(void *context, const struct row *row)
{
    struct gpu *gpu = context;
    struct work work = begin_work(gpu, row, KIND_MEMCPY);

    copy_add_name(&gpu->members, row_int_or(row, DIRECTION, -1), row_int_or(row, FROM, -1),
                  row_int_or(row, TO, -1));
    add_bytes(&gpu->members, row);
    work.is_migration = copy_is_migration(row_int_or(row, DIRECTION, -1));
    if (work.is_migration)
        buffer_add(&gpu->members, TEXT(",\"migration\":true"));
    finish_work(gpu, row, &work);
}

static void visit_fill(void *context, const struct row *row)
{
    struct gpu *gpu = context;
    struct work work = begin_work(gpu, row, KIND_MEMSET);

    fill_add_name(&gpu->members, row_int_or(row, FILLED, -1));
    add_bytes(&gpu->members, row);
    finish_work(gpu, row, &work);
}

static void visit_graph(void *context, const struct row *row)
{
    struct gpu *gpu = context;
    struct work work = begin_work(gpu, row, KIND_GRAPH);

    buffer_add_string(&gpu->members, ",\"name\":\"Graph");
    if (row_has(row, GRAPH_ID))
        buffer_printf(&gpu->members, " %lld", (long long)row_int(row, GRAPH_ID));
    buffer_add_char(&gpu->members, '"');
    gpu->whole_graphs++;
    finish_work(gpu, row, &work);
}

static void scan_work(struct gpu *gpu)
{
    static const char *const names[] = {[DEMANGLED_NAMES] = "demangledName",
                                        [SHORT_NAMES] = "shortName",
                                        [MANGLED_NAMES] = "mangledName"};
    static const char *const copy[] = {WORK_COLUMNS, "bytes", "copyKind", "srcKind", "dstKind"};
    static const char *const fill[] = {WORK_COLUMNS, "bytes", "memKind"};
    static const char *const graph[] = {WORK_COLUMNS, "graphId"};
    int chosen = gpu->settings->kernel_names;
    const char *const kernel[] = {WORK_COLUMNS,
                                  names[chosen],
                                  names[chosen == DEMANGLED_NAMES ? SHORT_NAMES : DEMANGLED_NAMES],
                                  "gridX",
                                  "gridY",
                                  "gridZ",
                                  "blockX",
                                  "blockY",
                                  "blockZ"};
    struct scan kernels = SCAN(work_tables[KIND_KERNEL], kernel, visit_kernel);

    if (!gpu->settings->grid)
        kernels.column_count = GRID;
    database_scan(gpu->database, kernels, gpu);
    database_scan(gpu->database, SCAN(work_tables[KIND_MEMCPY], copy, visit_copy), gpu);
    database_scan(gpu->database, SCAN(work_tables[KIND_MEMSET], fill, visit_fill), gpu);
    database_scan(gpu->database, SCAN(work_tables[KIND_GRAPH], graph, visit_graph), gpu);
}

static struct text members_of(const struct sorted_item *item)
{
    return text_after(sorted_text(item), sizeof(struct work));
}

static void join_launches(struct gpu *gpu)
{
    const struct launch *call;

    for (const struct sorted_item *item; (item = join_next(&gpu->join, &call));) {
        const struct work *work = (const void *)item->bytes;

        if (!call) {
            add_without_launch(gpu, work, members_of(item));
            continue;
        }

        struct work *joined = store_work(gpu->events, order_of_work(call->start, work->start), work,
                                         members_of(item));

        joined->has_launch = true;
        joined->thread = item->key.minor | call->thread;
        intern_add(&gpu->threads, 0, BYTES_OF(joined->thread));
    }
    join_free(&gpu->join);
}

void gpu_read(void *context)
{
    static const char *const call[] = {"start", "globalTid", "correlationId", "eventClass"};
    static const char *const device[] = {"pid", "cudaId", "gpuId"};
    struct gpu *gpu = context;

    database_scan(gpu->database, SCAN("TARGET_INFO_CUDA_DEVICE", device, visit_cuda_device), gpu);
    database_scan(gpu->database, SCAN(CALL_TABLE, call, visit_call), gpu);
    scan_work(gpu);
    join_launches(gpu);
}

void gpu_write_notes(const struct gpu *gpu, struct writer *writer)
{
    write_no_launch_note(writer, gpu->no_launch);
    if (gpu->backwards > 0)
        writer_warning(
            writer, "backward_work",
            "%lld GPU operation%s with an end before the start; each counts as taking no time",
            (long long)gpu->backwards, number_plural(gpu->backwards));
    if (gpu->whole_graphs > 0)
        writer_info(writer, "whole_graphs",
                    "%lld graph replay%s recorded whole; each counts as one kernel, with any idle "
                    "time inside it; record with --cuda-graph-trace=node to see the kernels",
                    (long long)gpu->whole_graphs, number_plural(gpu->whole_graphs));
}

void gpu_write_event(struct gpu *gpu, const struct sorted_item *item, struct writer *writer)
{
    const struct work *work = (const void *)item->bytes;
    const struct string *name =
        work->has_name_id ? strings_get(&gpu->strings, work->name_id) : NULL;

    writer_start(writer, work->kind);
    writer_int(writer, "ts_ns", work->start);
    writer_int(writer, "dur_ns", work->end - work->start);
    if (work->has_launch) {
        writer_int(writer, "launch_ns", item->key.major);
        add_pid_and_tid(&writer->output.buffer, work->thread);
    }
    if (work->has_device)
        writer_int(writer, "device", work->device);
    if (work->has_stream)
        writer_int(writer, "stream", work->stream);
    if (name)
        writer_json(writer, "name", name->json);
    writer_members(writer, members_of(item));
    writer_finish(writer);
}

void gpu_free(struct gpu *gpu)
{
    strings_free(&gpu->strings);
    sorter_free(gpu->events);
    intern_free(&gpu->threads);
    intmap_free(&gpu->devices);
    intmap_free(&gpu->gpu_ids);
    intmap_free(&gpu->processes);
    buffer_free(&gpu->members);
}
