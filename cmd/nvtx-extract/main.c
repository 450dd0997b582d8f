/* nvtx-extract: decodes Nsight Systems profiles into streams of events. */
#include "base/error.h"
#include "base/tasks.h"
#include "cli/options.h"
#include "decode/formats.h"
#include "decode/operands.h"
#include "decode/range_names.h"
#include "export.h"
#include "io/progress.h"
#include "lost_events.h"
#include "memory.h"
#include "metadata.h"
#include "runtime.h"
#include "stream/notes.h"

static struct export_options exporting;
static const char *output;

static const struct option options[] = {
    OPTION_RAW_NAMES(&settings.raw_names),
    OPTION_FLAG(0, "shapes", &settings.shapes, "give ranges the shapes that PyTorch recorded"),
    OPTION_FLAG(0, "grid", &settings.grid, "give kernels their grid and block"),
    OPTION_FLAG(0, "no-payloads", &settings.no_payloads,
                "leave out the payloads of ranges, which is quicker"),
    OPTION_CHOICE(0, "kernel-names", &settings.kernel_names, "demangled|short|mangled",
                  "which name a kernel gets (demangled)"),
    OPTION_STRING(0, "sqlite", &exporting.path, "FILE", "where a report's export is (beside it)"),
    OPTION_FLAG(0, "no-export", &exporting.never, "never run 'nsys export'"),
    OPTION_FLAG(0, "force-export", &exporting.always, "run it even if the export is up to date"),
    OPTION_MEMORY(&settings.memory),
    OPTION_THREADS(&settings.threads),
    OPTION_OUTPUT(&output),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "nvtx-extract",
    .operands = "[PROFILE...]",
    .summary = "Decode NVTX ranges and GPU work from an Nsight Systems SQLite export, plain or "
               "gzipped, or from a .nsys-rep, which nsys exports first.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract run.sqlite | cp-sweep | kern-attr | fmt-table\n"
                "nvtx-extract run.nsys-rep -o run.ndjson",
};

/* The first two each have a thread and a connection to the database. */
struct readers {
    struct nvtx nvtx;
    struct gpu gpu;
    struct memory memory;
    struct buffer collective; /* the members that the current kernel gets from its call */
};

static void *read_gpu(void *context)
{
    struct gpu *gpu = context;

    gpu_prepare(gpu);
    runtime_read(gpu);
    gpu_read_work(gpu);
    gpu_join(gpu);
    return NULL;
}

static void *read_nvtx(void *nvtx)
{
    nvtx_read(nvtx);
    return NULL;
}

static bool admit(void *context, struct outgoing_event *outgoing, struct writer *writer)
{
    struct readers *readers = context;
    struct gpu *gpu = &readers->gpu;
    struct nccl *nccl = &readers->nvtx.nccl;
    const struct event *event = &outgoing->event;

    (void)writer;
    readers->collective.size = 0;
    if (event->kind == KIND_COUNTER)
        allocations_admit(&readers->memory.allocations, outgoing);
    outgoing->varies |= gpu->strings.misses > 0; /* Each event that lacks its name is counted. */
    if (event->kind != KIND_KERNEL || !event->has_launch)
        return true;

    struct collective_thread *thread = collective_calls_find(
        &nccl->calls, id_at(&gpu->threads, event->thread), outgoing->launch_ns);
    const struct collective_batch *batch =
        thread ? collective_calls_launch(thread, gpu_kernel_name(gpu, outgoing->payload)) : NULL;

    if (batch)
        nccl_describe(nccl, batch, gpu_count_of_thread(gpu, event->thread), &readers->collective);
    outgoing->varies |= batch != NULL;
    return true;
}

/* The two readers each number their own threads. A lane also has a domain and a category. */
static void name_thread(void *context, const struct event *event, struct writer *writer)
{
    const struct readers *readers = context;

    if (event->has_launch || event->kind == KIND_CALL)
        add_pid_and_tid(&writer->output.buffer, id_at(&readers->gpu.threads, event->thread));
    else if (event->kind == KIND_COUNTER)
        memory_name_thread(&readers->memory, event->thread, writer);
    else
        writer_members(writer, readers->nvtx.lanes.members[event->thread]);
}

static void describe(void *context, const struct event *event, struct text payload,
                     struct writer *writer)
{
    struct readers *readers = context;

    if (kind_is_gpu_work(event->kind))
        gpu_describe(&readers->gpu, payload, writer);
    else if (event->kind == KIND_COUNTER)
        memory_describe(&readers->memory, payload, writer);
    else
        range_labels_describe(&readers->nvtx.labels, payload, &writer->output.buffer);
    if (readers->collective.size)
        writer_members(writer, buffer_text(&readers->collective));
}

/* Closes `input`, which is an SQLite database. `export` is its path, if a report was named. */
static void decode_export(struct input *input, const char *export, struct writer *writer)
{
    static const struct event_hooks hooks = {admit, name_thread, describe};
    struct database connections[2];
    struct event_writer events;
    struct capture capture;
    struct readers readers = {
        {&capture, &connections[0], &events}, {&capture, &connections[1], &events}, {&readers.gpu}};
    struct nvtx *nvtx = &readers.nvtx;
    struct gpu *gpu = &readers.gpu;

    database_open(connections, COUNT_OF(connections), input, "export the report again");
    input_close(input);
    if (!database_has_table(connections, "StringIds"))
        die("%s: is an SQLite database, but not an Nsight Systems export (it has no table "
            "StringIds); make one with 'nsys export --type sqlite'",
            input->name);
    capture_read(&capture, connections);
    event_writer_init(&events, (size_t)settings.memory);

    progress_begin("reading", input->name,
                   database_estimate_rows(connections, NVTX_TABLE) + runtime_estimate_rows(gpu) +
                       gpu_estimate_rows(gpu));
    tasks_run_both((struct task){read_gpu, gpu}, (struct task){read_nvtx, nvtx}, settings.threads);

    metadata_write(nvtx, gpu, export, writer);
    memory_read(&readers.memory);
    event_writer_emit(&events, input->name, &hooks, &readers, writer);
    lost_events_write_notes(nvtx, &gpu->processes, writer);
    nvtx_write_notes(nvtx, writer);
    gpu_write_notes(gpu, writer);
    memory_write_notes(&readers.memory, writer);
    warn_of_count(writer, "missing_names", nvtx->strings.misses + gpu->strings.misses,
                  "%lld event%s without a name, since the export's table StringIds lacks it");

    event_writer_free(&events);
    nvtx_free(nvtx);
    gpu_free(gpu);
    buffer_free(&readers.collective);
    allocations_free(&readers.memory.allocations);
    for (size_t i = 0; i < COUNT_OF(connections); i++)
        database_close(&connections[i]);
}

static void decode_report(struct input *report, struct writer *writer)
{
    struct export export = export_obtain(report, &exporting);
    struct input input;

    if (export.unverified)
        writer_warning(writer, "unverified_export",
                       "%s was exported elsewhere, and may be of another run; leave out "
                       "--no-export to be sure",
                       export.path);
    input_close(report);
    input_open(&input, export.path);
    decode_export(&input, export.temporary ? "(temporary)" : export.path, writer);
    export_release(&export);
}

static void decode_profile(const char *path, struct writer *writer)
{
    struct input input;

    writer_begin(writer, text_of(input_name_of(path)));
    input_open(&input, path);

    struct sniffed found = sniff(&input);
    enum file_format format = found.format;

    if (format == FORMAT_NSYS_REPORT)
        decode_report(&input, writer);
    else if (format != FORMAT_SQLITE || strcmp(found.decoder->program, command.name) != 0)
        sniff_refuse(&input, "an Nsight Systems export or report",
                     "name a .sqlite or .nsys-rep file");
    else if (exporting.path || exporting.always)
        options_die("%s is an export already; --sqlite and --force-export are for a .nsys-rep",
                    input.name);
    else
        decode_export(&input, NULL, writer);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);

    if (exporting.never && exporting.always)
        options_die("--no-export and --force-export contradict each other");
    if (exporting.path && paths.count > 1)
        options_die("--sqlite names the export of one report, and there are %zu", paths.count);
    decode_operands(paths, output, decode_profile);
    return 0;
}
