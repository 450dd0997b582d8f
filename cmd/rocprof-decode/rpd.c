/* rocmProfileData ties work to its call by a table, and the call's id serves as correlation id. */
#include "decode/string_table.h"
#include "io/progress.h"
#include "readers.h"
#include "rows.h"

struct reader {
    struct recording *recording;
    struct string_table names, labels;
    struct lookup calls_of_work, calls, kernel_calls, copy_calls;
};

/* Rows of other names are the tracer's record of its own work. */
static void visit_call(void *context, const struct sql_row *row)
{
    enum { ID, PID, TID, START, END, NAME, ARGUMENTS };
    struct reader *reader = context;
    struct text name = string_table_text(&reader->names, sql_int(row, NAME));
    struct host_event event = {text_starts(name, TEXT("hip")) ? HOST_HIP_CALL : HOST_OTHER};
    int64_t pid = sql_int(row, PID);

    event.thread = recording_thread(reader->recording, HOST_SIDE, pid, sql_int(row, TID));
    event.time = interval_of_row(row, START, END);
    event.correlation.major = sql_int(row, ID);
    if (text_is(name, "UserMarker")) {
        event.sort = HOST_RANGE;
        event.name = string_table_text(&reader->labels, sql_int_or(row, ARGUMENTS, -1));
    } else {
        event.call = recording_call(reader->recording, name);
    }
    recording_add_host(reader->recording, &event);
}

static bool find_size(struct reader *reader, int64_t call, struct work_size *size)
{
    enum { GRID = 1, BLOCK = GRID + 3 };

    if (!lookup_find(&reader->kernel_calls, call) || !lookup_find(&reader->calls, call))
        return false;

    struct text name = string_table_text(&reader->names, lookup_int_or(&reader->calls, 1, -1));

    size->counts_threads =
        text_is(name, "hipExtModuleLaunchKernel") || text_is(name, "hipHccModuleLaunchKernel");
    for (int i = 0; i < 3; i++) {
        size->grid[i] = lookup_int_or(&reader->kernel_calls, GRID + i, 1);
        size->block[i] = lookup_int_or(&reader->kernel_calls, BLOCK + i, 1);
    }
    return true;
}

/* A kernel that a graph replayed is a Task. */
static void visit_work(void *context, const struct sql_row *row)
{
    enum { ID, GPU, QUEUE, START, END, DESCRIPTION, TYPE };
    struct reader *reader = context;
    struct text type = string_table_text(&reader->names, sql_int(row, TYPE));
    int64_t call = lookup_find(&reader->calls_of_work, sql_int(row, ID))
                       ? lookup_int_or(&reader->calls_of_work, 1, 0)
                       : 0;
    struct work work = {KIND_KERNEL, .time = interval_of_row(row, START, END),
                        .correlation = {call}, .bytes = -1};
    struct work_size size;
    bool has_size = false;

    work.device = recording_device(reader->recording, sql_int(row, GPU), true);
    work.stream = sql_int_or(row, QUEUE, -1);
    if (text_is(type, "KernelExecution") || text_is(type, "Task")) {
        has_size = settings.grid && find_size(reader, call, &size);
        work.name = string_table_text(&reader->names, sql_int_or(row, DESCRIPTION, -1));
    } else if (text_starts(type, TEXT("Copy"))) {
        work_set_copy(&work, type, work.device, work.device);
    } else if (text_is(type, "FillBuffer")) {
        work.kind = KIND_MEMSET;
        work.name = TEXT("Memset (Device)");
    } else {
        reader->recording->gpu.skipped++;
        return;
    }
    if (work.kind != KIND_KERNEL && lookup_find(&reader->copy_calls, call))
        work.bytes = lookup_int_or(&reader->copy_calls, 1, -1);
    recording_add_work(reader->recording, &work, has_size ? &size : NULL);
}

void rpd_read(struct recording *recording, struct database *database)
{
    struct reader reader = {recording};

    recording->type = "rpd";
    require_known_schema(database, "rocpd_metadata");
    database_require(database, "rocpd_api");
    database_require(database, "rocpd_api_ops");
    string_table_init(&reader.names, database, "rocpd_string", "string");
    string_table_init(
        &reader.labels, database,
        database_has_table(database, "rocpd_ustring") ? "rocpd_ustring" : "rocpd_string", "string");
    lookup_init(&reader.calls_of_work, database, "rocpd_api_ops", "op_id", "api_id");
    lookup_init(&reader.calls, database, "rocpd_api", "id", "apiName_id");
    lookup_init(&reader.kernel_calls, database, "rocpd_kernelapi", "api_ptr_id",
                "gridX, gridY, gridZ, workgroupX, workgroupY, workgroupZ");
    lookup_init(&reader.copy_calls, database, "rocpd_copyapi", "api_ptr_id", "size");

    progress_begin("reading", database->name, 0);
    DATABASE_SCAN(database, "rocpd_api", visit_call, &reader, "id", "pid", "tid", "start", "end",
                  "apiName_id", "args_id");
    DATABASE_SCAN(database, "rocpd_op", visit_work, &reader, "id", "gpuId", "queueId", "start",
                  "end", "description_id", "opType_id");

    string_table_free(&reader.names);
    string_table_free(&reader.labels);
    lookup_free(&reader.calls_of_work);
    lookup_free(&reader.calls);
    lookup_free(&reader.kernel_calls);
    lookup_free(&reader.copy_calls);
}
