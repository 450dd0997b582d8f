#include "metadata.h"

#include "memory.h"
#include "stream/lacks.h"

struct metadata {
    struct writer *writer;
    struct nvtx *nvtx;
    const struct gpu *gpu;
    struct intmap unnamed, unnamed_processes; /* those that have events, and no record yet */
};

enum { ID, OLD_ID, NAME, SMS, MEMORY, WARP, MAJOR, MINOR };

static void write_if_known(struct writer *writer, const char *key, const struct sql_row *row,
                           size_t column)
{
    if (sql_int_or(row, column, 0) > 0)
        writer_int(writer, key, sql_int(row, column));
}

static void visit_device(void *context, const struct sql_row *row)
{
    const struct metadata *metadata = context;
    struct writer *writer = metadata->writer;
    int64_t id;

    if (!(sql_find_int(row, ID, &id) || sql_find_int(row, OLD_ID, &id)) ||
        !intmap_find(&metadata->gpu->devices, (uint64_t)id))
        return;
    writer_start(writer, KIND_DEVICE);
    writer_int(writer, "id", id);
    if (sql_text(row, NAME).size)
        writer_text(writer, "name", sql_text(row, NAME));
    writer_string(writer, "vendor", "NVIDIA");
    write_if_known(writer, "sms", row, SMS);
    write_if_known(writer, "memory_bytes", row, MEMORY);
    write_if_known(writer, "warp_size", row, WARP);
    if (sql_int_or(row, MAJOR, 0) > 0)
        buffer_printf(writer_key(writer, "compute_capability"), "\"%lld.%lld\"",
                      (long long)sql_int(row, MAJOR), (long long)sql_int_or(row, MINOR, 0));
    writer_finish(writer);
}

/* Writes the name, if it is not empty and the process or thread is still unnamed. */
static void name_once(struct writer *writer, struct intmap *unnamed, enum kind kind, int64_t id,
                      struct text name)
{
    if (name.size == 0 || !intmap_find(unnamed, (uint64_t)id))
        return;
    intmap_remove(unnamed, (uint64_t)id);
    writer_start(writer, kind);
    (kind == KIND_THREAD ? add_pid_and_tid : add_pid)(&writer->output.buffer, id);
    writer_text(writer, "name", name);
    writer_finish(writer);
}

static void visit_process(void *context, const struct sql_row *row)
{
    struct metadata *metadata = context;

    name_once(metadata->writer, &metadata->unnamed_processes, KIND_PROCESS,
              process_of(sql_int_or(row, 0, -1)), sql_text(row, 1));
}

static void visit_thread(void *context, const struct sql_row *row)
{
    struct metadata *metadata = context;
    int64_t id = sql_int_or(row, 0, -1);

    if (intmap_find(&metadata->unnamed, (uint64_t)id))
        name_once(metadata->writer, &metadata->unnamed, KIND_THREAD, id,
                  string_table_from_row(&metadata->nvtx->strings, row, 1, 2));
}

static void add_thread(struct metadata *metadata, int64_t id)
{
    intmap_add(&metadata->unnamed, (uint64_t)id);
    intmap_add(&metadata->unnamed_processes, (uint64_t)process_of(id));
}

/* The name that a program gave through NVTX takes precedence over the operating system's. */
static void write_own_thread_names(struct metadata *metadata, const struct intern *ids)
{
    for (uint32_t i = 0; i < ids->count; i++) {
        struct lane lane = {.thread = id_at(ids, i)};
        const struct text *name = lanes_name(&metadata->nvtx->lanes, NAME_OF_THREAD, lane);

        if (name)
            name_once(metadata->writer, &metadata->unnamed, KIND_THREAD, lane.thread, *name);
    }
}

static void write_profile(const struct nvtx *nvtx, const char *export, struct writer *writer)
{
    const struct capture *capture = nvtx->capture;

    writer_start(writer, KIND_PROFILE);
    writer_string(writer, "type", "nsight");
    if (capture->origin_ns)
        buffer_printf(writer_key(writer, "origin_ns"), "\"%lld\"", (long long)capture->origin_ns);
    if (capture->dur_ns)
        writer_int(writer, "dur_ns", capture->dur_ns);
    if (capture->exporter[0])
        writer_string(writer, "exporter", capture->exporter);
    if (export)
        writer_string(writer, "export", export);
    lacks_write(writer, nvtx->labels.has_shapes, database_has_table(nvtx->database, USAGE_TABLE));
    writer_finish(writer);
}

void metadata_write(struct nvtx *nvtx, const struct gpu *gpu, const char *export,
                    struct writer *writer)
{
    struct metadata metadata = {writer, nvtx, gpu};

    write_profile(nvtx, export, writer);
    for (uint32_t i = 0; i < nvtx->lanes.numbers.count; i++)
        add_thread(&metadata, id_at(&nvtx->lanes.numbers, i));
    for (uint32_t i = 0; i < gpu->threads.count; i++)
        if (calls_show_thread(&gpu->events->calls, i))
            add_thread(&metadata, id_at(&gpu->threads, i));
    DATABASE_SCAN(nvtx->database, "TARGET_INFO_GPU", visit_device, &metadata, "id", "deviceId",
                  "name", "smCount", "totalMemory", "threadsPerWarp", "computeMajor",
                  "computeMinor");
    DATABASE_SCAN(nvtx->database, "PROCESSES", visit_process, &metadata, "globalPid", "name");
    write_own_thread_names(&metadata, &nvtx->lanes.numbers);
    write_own_thread_names(&metadata, &gpu->threads);
    DATABASE_SCAN(nvtx->database, "ThreadNames", visit_thread, &metadata, "globalTid", "nameId",
                  NULL);
    for (uint32_t i = 0; i < nvtx->lanes.domain_names.count; i++) {
        writer_start(writer, KIND_DOMAIN);
        writer_text(writer, "name", intern_text(&nvtx->lanes.domain_names, i));
        writer_finish(writer);
    }

    intmap_free(&metadata.unnamed);
    intmap_free(&metadata.unnamed_processes);
}
