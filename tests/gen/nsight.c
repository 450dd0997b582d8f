#include "nsight.h"

#include "base/error.h"

enum { EVENT_PUSH_POP = 59, EVENT_START_END = 60, EVENT_DOMAIN_CREATE = 75 };
enum { CLASS_RUNTIME = 0, CLASS_DRIVER = 1, CLASS_BACKTRACE = 67 };
enum { COPY_TO_DEVICE = 1, COPY_TO_HOST = 2, MEMORY_PINNED = 1, MEMORY_DEVICE = 2 };
enum { BACKTRACE_MARGIN_NS = 300 };

#define MACHINE (INT64_C(1) << 48)
#define GRAPH_ID INT64_C(1)
#define RECORDER_START_NS INT64_C(900000000000)
#define GPU_NAME "Synthetic GPU"

#define INSERT(file, table, ...)                                                                   \
    nsight_tables_insert(&(file)->tables, table, (const struct cell[]){__VA_ARGS__})

static const struct {
    const char *name, *version;
    int event_class;
} apis[] = {
    [API_LAUNCH] = {"cudaLaunchKernel", "_v7000", CLASS_RUNTIME},
    [API_DRIVER_LAUNCH] = {"cuLaunchKernelEx", "", CLASS_DRIVER},
    [API_GRAPH_LAUNCH] = {"cudaGraphLaunch", "_v10000", CLASS_RUNTIME},
    [API_COPY] = {"cudaMemcpyAsync", "_v3020", CLASS_RUNTIME},
    [API_FILL] = {"cudaMemsetAsync", "_v3020", CLASS_RUNTIME},
    [API_SYNCHRONIZE] = {"cudaStreamSynchronize", "_v3020", CLASS_RUNTIME},
};

static const struct cell null = {.is_null = true};

static struct cell number(int64_t value)
{
    return (struct cell){.number = value};
}

static struct cell number_if(bool is_known, int64_t value)
{
    return is_known ? number(value) : null;
}

static struct cell string(const char *text)
{
    return (struct cell){.text = text};
}

static int64_t string_id(struct nsight *file, const char *text)
{
    size_t known = file->strings.count;
    uint32_t id = intern_add(&file->strings, 0, text_of(text));

    if (id == known)
        INSERT(file, TABLE_STRINGS, number(id), string(text));
    return id;
}

static int64_t global_pid(const struct nsight *file, size_t process)
{
    return MACHINE | (int64_t)file->scenario->processes[process].pid << 24;
}

static int64_t global_tid(const struct nsight *file, size_t index)
{
    const struct thread *thread = &file->scenario->threads[index];

    return global_pid(file, thread->process) | thread->tid;
}

static int64_t domain_id(const struct scenario *scenario, const struct range *range)
{
    const struct process *process = &scenario->processes[scenario->threads[range->thread].process];

    if (strcmp(range->domain, DEFAULT_DOMAIN) == 0)
        return 0;
    for (int i = 0; i < MAX_DOMAINS && process->domains[i]; i++) {
        if (strcmp(range->domain, process->domains[i]) == 0)
            return i + 1;
    }
    BUG("a range is in a domain that its process never created");
}

static const char *label_of(struct nsight *file, const struct range *range)
{
    struct buffer *label = &file->label;

    label->size = 0;
    buffer_add_string(label, range->name);
    if (range->sequence) {
        buffer_add_string(label, ", seq = ");
        buffer_add_int(label, range->sequence);
    }
    if (range->op_id) {
        buffer_add_string(label, ", op_id = ");
        buffer_add_int(label, range->op_id);
    }
    return buffer_string(label);
}

static void add_range(struct nsight *file, const struct range *range)
{
    const char *label = label_of(file, range);
    struct cell text = null, text_id = null;

    /* The recorder stores an empty label as none. */
    if (*label && range->registered)
        text_id = number(string_id(file, label));
    else if (*label)
        text = string(label);
    file->range_id += range->may_cross;
    INSERT(
        file, TABLE_NVTX, number(range->start_ns), number(range->end_ns),
        number(range->may_cross ? EVENT_START_END : EVENT_PUSH_POP),
        number_if(range->may_cross, file->range_id), text, number(global_tid(file, range->thread)),
        number_if(range->end_thread != range->thread, global_tid(file, range->end_thread)), text_id,
        number(domain_id(file->scenario, range)), number_if(range->payload != 0, range->payload));
    file->last_ns = number_max(file->last_ns, range->end_ns);
}

static void add_call_row(struct nsight *file, const struct call *call, int event_class,
                         const char *name, int64_t margin_ns)
{
    int64_t name_id = string_id(file, name);

    INSERT(file, TABLE_CALLS, number(call->start_ns - margin_ns), number(call->end_ns + margin_ns),
           number(event_class), number(global_tid(file, call->thread)), number(call->correlation),
           number(name_id));
    file->last_ns = number_max(file->last_ns, call->end_ns + margin_ns);
}

/* A backtrace gives a call a second row, slightly wider and with no version in its name. */
static void add_call(struct nsight *file, const struct call *call)
{
    struct buffer *name = &file->label;

    if (call->backtraced)
        add_call_row(file, call, CLASS_BACKTRACE, apis[call->api].name, BACKTRACE_MARGIN_NS);
    name->size = 0;
    buffer_add_string(name, apis[call->api].name);
    buffer_add_string(name, apis[call->api].version);
    add_call_row(file, call, apis[call->api].event_class, buffer_string(name), 0);
}

/* The cells that every kind of GPU work starts with. */
#define WORK_CELLS(file, work)                                                                     \
    number((work)->start_ns), number((work)->end_ns), number((int64_t)(work)->process),            \
        number((work)->correlation), number(global_pid(file, (work)->process))

static void add_kernel(struct nsight *file, const struct work *work)
{
    int64_t name = string_id(file, work->kernel->name);
    int64_t short_name = string_id(file, work->kernel->short_name);
    bool in_graph = work->graph_node != 0;

    INSERT(file, TABLE_KERNELS, WORK_CELLS(file, work), number(name), number(short_name),
           number(work->correlation), number_if(in_graph, GRAPH_ID << 32 | work->graph_node),
           number_if(in_graph, GRAPH_ID));
}

static void add_work(struct nsight *file, const struct work *work)
{
    switch (work->kind) {
    case WORK_KERNEL:
        add_kernel(file, work);
        break;
    case WORK_GRAPH:
        INSERT(file, TABLE_GRAPHS, WORK_CELLS(file, work));
        break;
    case WORK_COPY_IN:
        INSERT(file, TABLE_COPIES, WORK_CELLS(file, work), number(work->bytes),
               number(COPY_TO_DEVICE), number(MEMORY_PINNED), number(MEMORY_DEVICE));
        break;
    case WORK_COPY_OUT:
        INSERT(file, TABLE_COPIES, WORK_CELLS(file, work), number(work->bytes),
               number(COPY_TO_HOST), number(MEMORY_DEVICE), number(MEMORY_PINNED));
        break;
    case WORK_FILL:
        INSERT(file, TABLE_FILLS, WORK_CELLS(file, work), number(work->bytes));
        break;
    }
    file->last_ns = number_max(file->last_ns, work->end_ns);
}

static void add_process(struct nsight *file, size_t index)
{
    const struct process *process = &file->scenario->processes[index];
    int64_t id = global_pid(file, index);

    INSERT(file, TABLE_PROCESSES, number(id), number(process->pid), string(process->name));
    INSERT(file, TABLE_GPUS, number((int64_t)index), string(GPU_NAME));
    INSERT(file, TABLE_GPUS_2020, number((int64_t)index), string(GPU_NAME));
    for (int i = 0; i < MAX_DOMAINS && process->domains[i]; i++) {
        INSERT(file, TABLE_NVTX, number(0), null, number(EVENT_DOMAIN_CREATE), null,
               string(process->domains[i]), number(id | process->pid), null, null, number(i + 1),
               null);
    }
}

static void add_thread(struct nsight *file, size_t index)
{
    int64_t name = string_id(file, file->scenario->threads[index].name);

    INSERT(file, TABLE_THREADS, number(name), number(global_tid(file, index)));
}

static void add_metadata(struct nsight *file, enum nsight_table table, const char *schema)
{
    INSERT(file, table, string("EXPORT_PRODUCT_NAME"), string("prof-synth"));
    INSERT(file, table, string("EXPORT_PRODUCT_VERSION"), string("synthetic"));
    INSERT(file, table, string("EXPORT_SCHEMA_VERSION"), string(schema));
}

static void add_capture(struct nsight *file)
{
    int64_t duration_ns = file->last_ns + 1000000;

    add_metadata(file, TABLE_METADATA, "3.24.8");
    add_metadata(file, TABLE_METADATA_2022, "2.9.1");
    INSERT(file, TABLE_CAPTURE, number(MACHINE), number(duration_ns), number(RECORDER_START_NS),
           number(RECORDER_START_NS + duration_ns));
    nsight_tables_insert(&file->tables, TABLE_START_TIME, NULL);
}

void nsight_open(struct nsight *file, const struct scenario *scenario, const char *path, int year)
{
    *file = (struct nsight){.scenario = scenario};
    nsight_tables_open(&file->tables, path, year);
}

void nsight_add_step(struct nsight *file, const struct workload *run)
{
    for (size_t i = 0; i < run->range_count; i++)
        add_range(file, &run->ranges[i]);
    for (size_t i = 0; i < run->call_count; i++)
        add_call(file, &run->calls[i]);
    for (size_t i = 0; i < run->work_count; i++)
        add_work(file, &run->work[i]);
}

/* The rows that name domains come after their ranges, which a reader must allow for. */
void nsight_close(struct nsight *file)
{
    for (size_t i = 0; i < file->scenario->process_count; i++)
        add_process(file, i);
    for (size_t i = 0; i < file->scenario->thread_count; i++)
        add_thread(file, i);
    add_capture(file);
    nsight_tables_close(&file->tables);
    intern_free(&file->strings);
    buffer_free(&file->label);
}
