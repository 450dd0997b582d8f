#include "memory.h"

#include "runtime.h"

/* The values of memKind that are not the host's memory, and those of memoryOperationType. */
enum { ON_DEVICE = 2, ARRAY, MANAGED, STATIC_ON_DEVICE, STATIC_MANAGED };
enum { ALLOCATES, RELEASES };

/* A row that waits to be joined to its call. */
struct usage {
    struct allocation allocation;
    int64_t start;
};

struct reading {
    struct memory *memory;
    struct join join;
};

static uint32_t number_thread(struct gpu *gpu, int64_t global_id)
{
    return intern_add(&gpu->threads, 0, BYTES_OF(global_id));
}

static void visit_usage(void *context, const struct sql_row *row)
{
    enum { START, PROCESS, DEVICE, ADDRESS, BYTES, KIND, OPERATION, CORRELATION };
    struct reading *reading = context;
    struct memory *memory = reading->memory;
    int64_t kind = sql_int(row, KIND), operation = sql_int(row, OPERATION);
    int64_t bytes = sql_int(row, BYTES), process = process_of(sql_int(row, PROCESS));
    char device[NUMBER_SIZE];

    if (operation != ALLOCATES && operation != RELEASES)
        sql_die(row, OPERATION, "is neither an allocation nor a release");
    if (bytes < 0)
        sql_die(row, BYTES, "is negative");
    memory->managed += (kind == MANAGED || kind == STATIC_MANAGED) && operation == ALLOCATES;
    if (kind != ON_DEVICE && kind != ARRAY && kind != STATIC_ON_DEVICE)
        return;

    size_t size = number_format_int(device, gpu_device_of(memory->gpu, row, DEVICE, PROCESS));
    struct allocation allocation = {.bytes = operation == RELEASES ? -bytes : bytes,
                                    .reserved = -1,
                                    .address = (uint64_t)sql_int_or(row, ADDRESS, 0),
                                    .pool = allocations_pool(&memory->allocations,
                                                             number_thread(memory->gpu, process),
                                                             (struct text){device, size}),
                                    .has_address = sql_has(row, ADDRESS)};
    struct sort_key key = {sql_int_or(row, CORRELATION, -1), process};

    *(struct usage *)sorter_add(reading->join.work, key, sizeof(struct usage)) =
        (struct usage){allocation, capture_time(memory->gpu->capture, row, START)};
}

static void visit_call(void *context, const struct sql_row *row)
{
    enum { THREAD, CORRELATION };
    struct reading *reading = context;
    int64_t thread, correlation;

    if (sql_find_int(row, THREAD, &thread) && sql_find_int(row, CORRELATION, &correlation))
        join_add_launch(&reading->join, (struct sort_key){correlation, process_of(thread)},
                        (struct launch){.thread = number_thread(reading->memory->gpu, thread)});
}

void memory_read(struct memory *memory)
{
    struct gpu *gpu = memory->gpu;
    struct reading reading = {memory};
    const struct launch *call;

    join_init(&reading.join, (size_t)settings.memory / 4);
    DATABASE_SCAN(gpu->database, USAGE_TABLE, visit_usage, &reading, "start", "globalPid",
                  "deviceId", "address", "bytes", "memKind", "memoryOperationType",
                  "correlationId");
    if (sorter_count(reading.join.work) > 0)
        DATABASE_SCAN(gpu->database, CALL_TABLE, visit_call, &reading, "globalTid",
                      "correlationId");
    for (const struct sorted_item *item; (item = join_next(&reading.join, &call));) {
        const struct usage *usage = (const void *)item->bytes;
        struct event event = {call ? call->thread : number_thread(gpu, item->key.minor),
                              KIND_COUNTER, .start = usage->start};

        *(struct allocation *)event_writer_add(gpu->events, event, sizeof usage->allocation) =
            usage->allocation;
    }
    join_free(&reading.join);
}

void memory_name_thread(const struct memory *memory, uint32_t thread, struct writer *writer)
{
    int64_t id = id_at(&memory->gpu->threads, thread);

    if (id == process_of(id))
        add_pid(&writer->output.buffer, id);
    else
        add_pid_and_tid(&writer->output.buffer, id);
}

void memory_describe(struct memory *memory, struct text payload, struct writer *writer)
{
    const uint32_t *pool = (const void *)payload.data;

    allocations_describe("allocated", intern_text(&memory->allocations.devices, *pool), writer);
}

void memory_write_notes(const struct memory *memory, struct writer *writer)
{
    if (memory->managed > 0)
        writer_info(writer, "managed_memory",
                    "not counted as device memory: %lld allocation%s of managed memory, whose "
                    "pages may lie on the host",
                    (long long)memory->managed, number_plural(memory->managed));
}
