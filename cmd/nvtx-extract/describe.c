#include "describe.h"

struct description {
    struct writer *writer;
    struct nvtx *nvtx;
    const struct gpu *gpu;
    struct intern threads;
    struct intmap unnamed, unnamed_processes; /* those that have events, and no record yet */
};

enum { ID, OLD_ID, NAME, SMS, MEMORY, WARP, MAJOR, MINOR };

static void write_if_known(struct writer *writer, const char *key, const struct row *row,
                           size_t column)
{
    if (row_int_or(row, column, 0) > 0)
        writer_int(writer, key, row_int(row, column));
}

static void visit_device(void *context, const struct row *row)
{
    const struct description *description = context;
    struct writer *writer = description->writer;
    int64_t id;

    if (!(row_find_int(row, ID, &id) || row_find_int(row, OLD_ID, &id)) ||
        !intmap_find(&description->gpu->devices, (uint64_t)id))
        return;
    writer_start(writer, KIND_DEVICE);
    writer_int(writer, "id", id);
    if (row_text(row, NAME).size)
        writer_text(writer, "name", row_text(row, NAME));
    writer_string(writer, "vendor", "NVIDIA");
    write_if_known(writer, "sms", row, SMS);
    write_if_known(writer, "memory_bytes", row, MEMORY);
    write_if_known(writer, "warp_size", row, WARP);
    if (row_int_or(row, MAJOR, 0) > 0)
        buffer_printf(writer_key(writer, "compute_capability"), "\"%lld.%lld\"",
                      (long long)row_int(row, MAJOR), (long long)row_int_or(row, MINOR, 0));
    writer_finish(writer);
}

/* Writes the name, unless it is empty or the process or thread is not, or no longer, awaiting one.
 */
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

static void visit_process(void *context, const struct row *row)
{
    struct description *description = context;

    name_once(description->writer, &description->unnamed_processes, KIND_PROCESS,
              process_of(row_int_or(row, 0, -1)), row_text(row, 1));
}

static void visit_thread(void *context, const struct row *row)
{
    struct description *description = context;
    int64_t id = row_int_or(row, 0, -1);

    if (intmap_find(&description->unnamed, (uint64_t)id))
        name_once(description->writer, &description->unnamed, KIND_THREAD, id,
                  strings_from_row(&description->nvtx->strings, row, 1, 2));
}

static void gather_threads(struct description *description, const struct intern *ids)
{
    for (uint32_t i = 0; i < ids->count; i++) {
        int64_t id = id_at(ids, i);

        intern_add(&description->threads, 0, BYTES_OF(id));
        intmap_add(&description->unnamed, (uint64_t)id);
        intmap_add(&description->unnamed_processes, (uint64_t)process_of(id));
    }
}

/* The name that a program gave through NVTX goes before the operating system's. */
static void write_own_thread_names(struct description *description)
{
    for (uint32_t i = 0; i < description->threads.count; i++) {
        struct lane lane = {.thread = id_at(&description->threads, i)};
        const struct text *name = lanes_name(&description->nvtx->lanes, NAME_OF_THREAD, lane);

        if (name)
            name_once(description->writer, &description->unnamed, KIND_THREAD, lane.thread, *name);
    }
}

static void write_domains(const struct intern *names, struct writer *writer)
{
    for (uint32_t i = 0; i < names->count; i++) {
        writer_start(writer, KIND_DOMAIN);
        writer_text(writer, "name", intern_text(names, i));
        writer_finish(writer);
    }
}

void describe_participants(struct nvtx *nvtx, const struct gpu *gpu, struct writer *writer)
{
    static const char *const device[] = {"id",           "deviceId",    "name",
                                         "smCount",      "totalMemory", "threadsPerWarp",
                                         "computeMajor", "computeMinor"};
    static const char *const process[] = {"globalPid", "name"};
    static const char *const thread[] = {"globalTid", "nameId", NULL};
    struct description description = {writer, nvtx, gpu};

    gather_threads(&description, &nvtx->lanes.numbers);
    gather_threads(&description, &gpu->threads);
    database_scan(nvtx->database, SCAN("TARGET_INFO_GPU", device, visit_device), &description);
    database_scan(nvtx->database, SCAN("PROCESSES", process, visit_process), &description);
    write_own_thread_names(&description);
    database_scan(nvtx->database, SCAN("ThreadNames", thread, visit_thread), &description);
    write_domains(&nvtx->lanes.domain_names, writer);

    intern_free(&description.threads);
    intmap_free(&description.unnamed);
    intmap_free(&description.unnamed_processes);
}
