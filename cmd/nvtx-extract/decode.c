#include "decode.h"

#include "base/error.h"
#include "base/tasks.h"
#include "describe.h"
#include "io/progress.h"
#include "losses.h"

enum { PROGRESS_EVENTS = 8192 };

static void write_profile(const struct capture *capture, const char *export, struct writer *writer)
{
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
    writer_finish(writer);
}

static void write_events(struct nvtx *nvtx, struct gpu *gpu, struct writer *writer)
{
    const struct sorted_item *host = sorter_next(nvtx->events), *work = sorter_next(gpu->events);

    for (int64_t count = 1; host || work; count++) {
        if (work && (!host || sort_key_before(work->key, host->key))) {
            gpu_write_event(gpu, work, writer);
            work = sorter_next(gpu->events);
        } else {
            nvtx_write_event(nvtx, host, writer);
            host = sorter_next(nvtx->events);
        }
        if (count % PROGRESS_EVENTS == 0)
            progress_advance(PROGRESS_EVENTS);
    }
}

static void write_notes(const struct nvtx *nvtx, const struct gpu *gpu, struct writer *writer)
{
    int64_t nameless = nvtx->strings.misses + gpu->strings.misses;

    losses_write_notes(nvtx, gpu, writer);
    nvtx_write_notes(nvtx, writer);
    gpu_write_notes(gpu, writer);
    if (nameless > 0)
        writer_warning(writer, "missing_names",
                       "%lld event%s without a name, since the export's table StringIds lacks it",
                       (long long)nameless, number_plural(nameless));
}

void decode_export(struct input *input, const char *export, const struct settings *settings,
                   struct writer *writer)
{
    struct database connections[2];
    struct capture capture;
    struct nvtx nvtx;
    struct gpu gpu;
    const struct task tasks[] = {{nvtx_read, &nvtx}, {gpu_read, &gpu}};

    database_open(connections, COUNT_OF(connections), input);
    input_close(input);
    if (!database_has_table(connections, "StringIds"))
        die("%s: is an SQLite database, but not an Nsight Systems export (it has no table "
            "StringIds); make one with 'nsys export --type sqlite'",
            input->name);
    capture_read(&capture, connections);
    nvtx_init(&nvtx, &connections[0], &capture, settings);
    gpu_init(&gpu, &connections[1], &capture, settings);

    progress_begin("reading", input->name, nvtx_estimate_rows(&nvtx) + gpu_estimate_rows(&gpu));
    tasks_run(tasks, COUNT_OF(tasks), tasks_thread_count(settings->threads));

    progress_begin("writing", input->name, sorter_count(nvtx.events) + sorter_count(gpu.events));
    write_profile(&capture, export, writer);
    describe_participants(&nvtx, &gpu, writer);
    write_events(&nvtx, &gpu, writer);
    write_notes(&nvtx, &gpu, writer);
    progress_end();

    nvtx_free(&nvtx);
    gpu_free(&gpu);
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        database_close(&connections[i]);
}
