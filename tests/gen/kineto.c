#include "kineto.h"

#include "base/alloc.h"
#include "json/escape.h"

enum { SECTION_MEMORY = 4 << 20 };

/* Times count from a base that lies weeks before the run. */
static const int64_t START_NS = INT64_C(2241346127000000);

struct dialect {
    const char *device, *versions;
    const char *calls[API_SYNCHRONIZE + 1];
    const char *transfers[WORK_FILL + 1];
    const char *driver_category, *kernel_arguments;
    int first_device, stream;
    bool work_comes_first;
};

static const struct dialect dialects[] = {
    [VENDOR_NVIDIA] =
        {
            .device = "\"name\": \"Synthetic NVIDIA GPU\", \"totalGlobalMem\": 85028044800, "
                      "\"computeMajor\": 9, \"computeMinor\": 0, \"warpSize\": 32, \"numSms\": 132",
            .versions = "\"cupti_version\": 22,\n  \"cuda_runtime_version\": 12040,\n  "
                        "\"cuda_driver_version\": 12040",
            .calls = {"cudaLaunchKernel", "cuLaunchKernel", "cudaGraphLaunch", "cudaMemcpyAsync",
                      "cudaMemsetAsync", "cudaDeviceSynchronize"},
            .transfers = {[WORK_COPY_IN] = "Memcpy HtoD (Pinned -> Device)",
                          "Memcpy DtoH (Device -> Pinned)",
                          "Memset (Device)"},
            .driver_category = "cuda_driver",
            .kernel_arguments = "\"queued\": 0, \"context\": 1, \"registers per thread\": 32, "
                                "\"shared memory\": 0, \"blocks per SM\": 3.878788",
            .stream = 7,
            .work_comes_first = true,
        },
    [VENDOR_AMD] =
        {
            .device = "\"name\": \"Synthetic AMD GPU\", \"totalGlobalMem\": 206141652992, "
                      "\"computeMajor\": 9, \"computeMinor\": 4, \"warpSize\": 64, \"numSms\": 304",
            .versions = "\"roctracer_version\": 4.1,\n  \"hip_runtime_version\": 60443483,\n  "
                        "\"hip_driver_version\": 60443483",
            .calls = {"hipLaunchKernel", "hipModuleLaunchKernel", "hipGraphLaunch",
                      "hipMemcpyAsync", "hipMemsetAsync", "hipDeviceSynchronize"},
            .transfers = {[WORK_COPY_IN] = "Memcpy HtoD (Host -> Device)",
                          "Memcpy DtoH (Device -> Host)",
                          "Memset (Device)"},
            .driver_category = "cuda_runtime",
            .kernel_arguments = "\"kind\": \"Dispatch Kernel\"",
            .first_device = 2, /* ROCm's numbers are not those of the list of devices. */
        },
};

static bool is_in(const struct range *range, const char *domain)
{
    return strcmp(range->domain, domain) == 0;
}

void kineto_adapt_step(struct workload *run)
{
    static const struct kernel whole_graph = {"whole_graph", "whole_graph"};

    for (size_t i = 0; i < run->range_count; i++) {
        struct range *range = &run->ranges[i];

        if (is_in(range, DEFAULT_DOMAIN))
            range->domain = range->op_id ? "op" : "annotation";
        else if (!run->scenario->is_marked)
            range->domain = "op";
        range->is_read = false;
    }
    for (size_t i = 0; i < run->work_count; i++) {
        if (run->work[i].kind == WORK_GRAPH) {
            run->work[i].kind = WORK_KERNEL;
            run->work[i].kernel = &whole_graph;
        }
    }
}

void kineto_open(struct kineto *file, const struct workload *run, const char *path)
{
    struct buffer *out = &file->output.buffer;

    *file = (struct kineto){.scenario = run->scenario, .dialect = &dialects[run->variant.vendor]};
    output_open(&file->output, path);
    spool_init(&file->frames, SECTION_MEMORY);
    spool_init(&file->activities, SECTION_MEMORY);
    buffer_add_string(out, "\n{\n  \"schemaVersion\": 1,\n  \"deviceProperties\": [");
    for (size_t i = 0; i < run->scenario->process_count; i++)
        buffer_printf(out, "%s\n    {\n      \"id\": %zu, %s\n    }", i ? "," : "", i,
                      file->dialect->device);
    buffer_printf(out, "\n  ],\n  %s,\n", file->dialect->versions);
    if (run->scenario->is_marked)
        buffer_add_string(out, "  \"with_stack\": 1,\n  \"record_shapes\": 1,\n");
    buffer_add_string(out, "  \"traceEvents\": [\n");
}

static void add_time(struct buffer *out, const char *key, int64_t time_ns)
{
    buffer_printf(out, "\"%s\": %lld.%03d", key, (long long)(time_ns / 1000),
                  (int)(time_ns % 1000));
}

/* The caller adds the arguments, and then calls end_span(). */
static void start_span(struct kineto *file, const char *category, const char *name, int pid,
                       int tid, int64_t start_ns, int64_t end_ns)
{
    struct buffer *out = &file->event;

    buffer_printf(out, "  {\n    \"ph\": \"X\", \"cat\": \"%s\", \"name\": ", category);
    json_add_string(out, text_of(name));
    buffer_printf(out, ", \"pid\": %d, \"tid\": %d,\n    ", pid, tid);
    add_time(out, "ts", START_NS + start_ns);
    buffer_add_string(out, ", ");
    add_time(out, "dur", end_ns - start_ns);
    buffer_add_string(out, ",\n    \"args\": {\n      ");
    file->last_ns = number_max(file->last_ns, end_ns);
}

static void end_span(struct kineto *file)
{
    buffer_add_string(&file->event, "\n    }\n  },\n");
}

/* Moves the events so far to a later section, or with NULL to the output. */
static void put_events(struct kineto *file, struct spool *section)
{
    struct text text = buffer_text(&file->event);

    if (section)
        memcpy(spool_add(section, text.size), text.data, text.size);
    else
        output_write(&file->output, text);
    file->event.size = 0;
}

static int pid_of(const struct kineto *file, size_t thread)
{
    return file->scenario->processes[file->scenario->threads[thread].process].pid;
}

static int tid_of(const struct kineto *file, size_t thread)
{
    return file->scenario->threads[thread].tid;
}

/* A real trace has one process, so here the processes take turns at the numbers. */
static long long correlation_of(const struct kineto *file, size_t process, int64_t correlation)
{
    return correlation * (int64_t)file->scenario->process_count + (int64_t)process;
}

static void add_operator(struct kineto *file, const struct range *range)
{
    start_span(file, is_in(range, "op") ? "cpu_op" : "user_annotation", range->name,
               pid_of(file, range->thread), tid_of(file, range->thread), range->start_ns,
               range->end_ns);
    buffer_printf(&file->event, "\"External id\": %lld, \"Record function id\": 0",
                  (long long)range->op_id);
    if (range->shape)
        buffer_printf(&file->event, ", \"Input type\": %s, \"Input Dims\": %s", range->types,
                      range->shape);
    end_span(file);
    put_events(file, NULL);
}

static void add_frame(struct kineto *file, const struct range *range)
{
    char *name = alloc_printf("%s%s", is_in(range, "module") ? "nn.Module: " : "", range->name);

    start_span(file, "python_function", name, pid_of(file, range->thread),
               tid_of(file, range->thread), range->start_ns, range->end_ns);
    buffer_printf(&file->event, "\"Python id\": %lld", (long long)++file->frame_id);
    end_span(file);
    put_events(file, &file->frames);
    free(name);
}

static void add_arrow(struct kineto *file, char phase, long long id, int pid, int tid,
                      int64_t time_ns)
{
    buffer_printf(&file->event, "  {\n    \"ph\": \"%c\", \"id\": %lld, \"pid\": %d, \"tid\": %d, ",
                  phase, id, pid, tid);
    add_time(&file->event, "ts", START_NS + time_ns);
    buffer_printf(&file->event, ",\n    \"cat\": \"ac2g\", \"name\": \"ac2g\"%s\n  },\n",
                  phase == 'f' ? ", \"bp\": \"e\"" : "");
}

static void add_calls(struct kineto *file, const struct workload *run)
{
    for (size_t i = 0; i < run->call_count; i++) {
        const struct call *call = &run->calls[i];
        int pid = pid_of(file, call->thread), tid = tid_of(file, call->thread);
        long long id =
            correlation_of(file, run->scenario->threads[call->thread].process, call->correlation);

        start_span(file,
                   call->api == API_DRIVER_LAUNCH ? file->dialect->driver_category : "cuda_runtime",
                   file->dialect->calls[call->api], pid, tid, call->start_ns, call->end_ns);
        buffer_printf(&file->event, "\"correlation\": %lld", id);
        end_span(file);
        add_arrow(file, 's', id, pid, tid, call->start_ns);
        put_events(file, &file->activities);
    }
}

static void add_work(struct kineto *file, const struct workload *run)
{
    const struct dialect *dialect = file->dialect;

    for (size_t i = 0; i < run->work_count; i++) {
        const struct work *work = &run->work[i];
        int device = dialect->first_device + (int)work->process;
        long long id = correlation_of(file, work->process, work->correlation);

        if (work->kind == WORK_KERNEL) {
            start_span(file, "kernel", work->kernel->name, device, dialect->stream, work->start_ns,
                       work->end_ns);
            buffer_printf(&file->event, "%s, \"grid\": [512, 1, 1], \"block\": [256, 1, 1]",
                          dialect->kernel_arguments);
        } else {
            start_span(file, work->kind == WORK_FILL ? "gpu_memset" : "gpu_memcpy",
                       dialect->transfers[work->kind], device, dialect->stream, work->start_ns,
                       work->end_ns);
            buffer_printf(&file->event, "\"bytes\": %lld", (long long)work->bytes);
        }
        buffer_printf(&file->event,
                      ",\n      \"device\": %d, \"stream\": %d, \"correlation\": %lld", device,
                      dialect->stream, id);
        end_span(file);
        add_arrow(file, 'f', id, device, dialect->stream, work->start_ns);
        put_events(file, &file->activities);
    }
}

void kineto_add_step(struct kineto *file, const struct workload *run)
{
    for (size_t i = 0; i < run->range_count; i++) {
        const struct range *range = &run->ranges[i];

        if (is_in(range, "module") || is_in(range, "python"))
            add_frame(file, range);
        else
            add_operator(file, range);
    }
    if (file->dialect->work_comes_first)
        add_work(file, run);
    add_calls(file, run);
    if (!file->dialect->work_comes_first)
        add_work(file, run);
}

static void write_section(struct kineto *file, struct spool *section)
{
    spool_rewind(section);
    for (const struct spool_item *item; (item = spool_next(section));)
        output_write(&file->output, (struct text){item->bytes, item->size});
    spool_free(section);
}

static void write_name(struct kineto *file, const char *what, size_t thread, const char *name)
{
    buffer_printf(&file->output.buffer,
                  "  {\n    \"name\": \"%s_name\", \"ph\": \"M\", \"pid\": %d, \"tid\": %d,\n"
                  "    \"args\": {\n      \"name\": \"%s\"\n    }\n  },\n",
                  what, pid_of(file, thread), tid_of(file, thread), name);
}

void kineto_close(struct kineto *file)
{
    const struct scenario *scenario = file->scenario;
    struct buffer *out = &file->output.buffer;

    write_section(file, &file->frames);
    write_section(file, &file->activities);
    for (size_t i = 0; i < scenario->thread_count; i++) {
        write_name(file, "process", i, scenario->processes[scenario->threads[i].process].name);
        write_name(file, "thread", i, scenario->threads[i].name);
    }
    buffer_add_string(out,
                      "  {\n    \"ph\": \"X\", \"cat\": \"Trace\", \"pid\": \"Spans\", "
                      "\"tid\": \"PyTorch Profiler\", \"name\": \"PyTorch Profiler (0)\",\n    ");
    add_time(out, "ts", START_NS);
    buffer_add_string(out, ", ");
    add_time(out, "dur", file->last_ns);
    buffer_add_string(out, "\n  }\n  ],\n  \"traceName\": \"synthetic\",\n"
                           "  \"displayTimeUnit\": \"ms\",\n"
                           "  \"baseTimeNanoseconds\": 1759300074000000000\n}\n");
    output_close(&file->output);
    buffer_free(&file->event);
}
