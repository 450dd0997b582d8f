#include "truth.h"

#include "base/alloc.h"
#include "io/output.h"
#include "json/escape.h"

/* A range that counts, and the row that it counts towards. */
struct span {
    int64_t start_ns, end_ns;
    uint32_t row;
};

/* The spans of one thread in one step, or the step's reads. */
struct spans {
    struct span *items;
    size_t count;
};

static bool covers(const struct span *span, int64_t time_ns)
{
    return span->start_ns <= time_ns && time_ns < span->end_ns;
}

/* Of those that cover the time, the latest to start and then the earliest to end; or NULL. */
static const struct span *innermost(struct spans spans, int64_t time_ns)
{
    const struct span *best = NULL;

    for (size_t i = 0; i < spans.count; i++) {
        const struct span *span = &spans.items[i];

        if (!covers(span, time_ns))
            continue;
        if (!best || span->start_ns > best->start_ns ||
            (span->start_ns == best->start_ns && span->end_ns < best->end_ns))
            best = span;
    }
    return best;
}

/* The first start or end after the time, or INT64_MAX. */
static int64_t next_edge(struct spans spans, int64_t time_ns)
{
    int64_t next = INT64_MAX;

    for (size_t i = 0; i < spans.count; i++) {
        const struct span *span = &spans.items[i];

        if (span->end_ns > time_ns)
            next = number_min(next, span->start_ns > time_ns ? span->start_ns : span->end_ns);
    }
    return next;
}

/* Gives the time between each two edges to the innermost span's row. */
static void add_self_time(struct spans spans, struct totals *rows)
{
    int64_t time_ns = next_edge(spans, INT64_MIN);

    while (time_ns != INT64_MAX) {
        const struct span *span = innermost(spans, time_ns);
        int64_t next_ns = next_edge(spans, time_ns);

        if (span)
            rows[span->row].self_ns += next_ns - time_ns;
        time_ns = next_ns;
    }
}

static bool is_kernel(const struct work *work)
{
    return work->kind == WORK_KERNEL || work->kind == WORK_GRAPH;
}

static void add_work(struct totals *row, const struct work *work)
{
    row->kernels += is_kernel(work);
    *(is_kernel(work) ? &row->kernel_ns : &row->copy_ns) += work->end_ns - work->start_ns;
}

/* A row gets a kernel once, however many of its ranges are open. */
static void add_inclusive(struct truth *truth, struct spans spans, const struct work *kernel)
{
    truth->kernels++;
    for (size_t i = 0; i < spans.count; i++) {
        struct totals *row = &truth->rows[spans.items[i].row];

        if (covers(&spans.items[i], kernel->launch_ns) && row->last_kernel != truth->kernels) {
            row->inclusive_kernel_ns += kernel->end_ns - kernel->start_ns;
            row->last_kernel = truth->kernels;
        }
    }
}

static void add_launched(struct truth *truth, struct spans spans, const struct work *work)
{
    const struct span *span = innermost(spans, work->launch_ns);

    add_work(span ? &truth->rows[span->row] : &truth->no_range, work);
    if (is_kernel(work))
        add_inclusive(truth, spans, work);
}

static struct span add_range(struct truth *truth, const struct range *range)
{
    uint32_t domain = intern_add(&truth->domain_names, 0, text_of(range->domain));
    uint32_t row = intern_add(&truth->names, domain, text_of(range->name));

    ALLOC_GROW(truth->rows, truth->row_capacity, truth->names.count);
    truth->rows[row].count++;
    truth->rows[row].host_ns += range->end_ns - range->start_ns;
    return (struct span){range->start_ns, range->end_ns, row};
}

static bool is_selected(const struct truth *truth, const struct range *range)
{
    return truth->domains.count == 0 || list_has(&truth->domains, text_of(range->domain));
}

static void add_thread(struct truth *truth, const struct workload *run, size_t thread,
                       struct span *room)
{
    struct spans spans = {room};

    for (size_t i = 0; i < run->range_count; i++) {
        if (run->ranges[i].thread == thread && is_selected(truth, &run->ranges[i]))
            spans.items[spans.count++] = add_range(truth, &run->ranges[i]);
    }
    add_self_time(spans, truth->rows);
    for (size_t i = 0; i < run->work_count; i++) {
        const struct work *work = &run->work[i];

        if (work->has_launch && work->launch_thread == thread)
            add_launched(truth, spans, work);
        else if (work->has_launch && is_kernel(work) && thread == 0 &&
                 run->scenario->threads[work->launch_thread].serves_first)
            add_inclusive(truth, spans, work);
    }
}

/* The union of the reads is their self time, were they all one row on one thread. */
static void add_reads(struct truth *truth, const struct workload *run, struct span *room)
{
    struct spans reads = {room};
    struct totals all = {0};

    for (size_t i = 0; i < run->range_count; i++) {
        const struct range *range = &run->ranges[i];

        if (!range->is_read)
            continue;
        reads.items[reads.count++] = (struct span){range->start_ns, range->end_ns};
        truth->reads++;
        truth->read_bytes += range->payload;
        truth->read_sum_ns += range->end_ns - range->start_ns;
    }
    add_self_time(reads, &all);
    truth->read_union_ns += all.self_ns;
}

static void add_marked_step(struct truth *truth, const struct workload *run)
{
    const struct range *mark = &run->ranges[0];
    struct totals step = {0};

    truth->layer_count = (size_t)run->variant.layers + 1;
    ALLOC_GROW(truth->layers, truth->layer_capacity, truth->layer_count);
    for (size_t i = 0; i < run->work_count; i++) {
        add_work(&truth->layers[run->work[i].layer], &run->work[i]);
        if (run->work[i].has_launch)
            add_work(&step, &run->work[i]);
    }
    buffer_printf(&truth->step_rows,
                  "{\"kind\":\"row\",\"table\":\"steps\",\"step\":%lld,\"name\":\"%s\","
                  "\"dur_ns\":%lld,\"kernels\":%lld,\"kernel_ns\":%lld}\n",
                  (long long)run->step, mark->name, (long long)(mark->end_ns - mark->start_ns),
                  (long long)step.kernels, (long long)step.kernel_ns);
}

void truth_add_step(struct truth *truth, const struct workload *run)
{
    struct span *room = alloc_zeroed(run->range_count, sizeof *room);

    for (size_t thread = 0; thread < run->scenario->thread_count; thread++)
        add_thread(truth, run, thread, room);
    for (size_t i = 0; i < run->work_count; i++) {
        if (!run->work[i].has_launch)
            add_work(&truth->no_launch, &run->work[i]);
    }
    add_reads(truth, run, room);
    if (run->scenario->is_marked)
        add_marked_step(truth, run);
    free(room);
}

static void write_number(struct buffer *out, const char *key, int64_t value)
{
    buffer_printf(out, ",\"%s\":", key);
    json_add_int(out, value);
}

static void write_work(struct buffer *out, const struct totals *row)
{
    write_number(out, "kernels", row->kernels);
    write_number(out, "kernel_ns", row->kernel_ns);
    write_number(out, "copy_ns", row->copy_ns);
}

static void write_range_row(struct buffer *out, const struct truth *truth, uint32_t id)
{
    const struct totals *row = &truth->rows[id];

    buffer_add_string(out, "{\"kind\":\"row\",\"table\":\"ranges\",\"domain\":");
    json_add_string(out, intern_text(&truth->domain_names, intern_scope(&truth->names, id)));
    buffer_add_string(out, ",\"name\":");
    json_add_string(out, intern_text(&truth->names, id));
    write_number(out, "count", row->count);
    write_number(out, "host_ns", row->host_ns);
    write_number(out, "self_ns", row->self_ns);
    write_work(out, row);
    write_number(out, "inclusive_kernel_ns", row->inclusive_kernel_ns);
    buffer_add_string(out, "}\n");
}

static void write_remainder_row(struct buffer *out, const char *name, const struct totals *row)
{
    if (row->kernels == 0 && row->copy_ns == 0)
        return;
    buffer_printf(out, "{\"kind\":\"row\",\"table\":\"ranges\",\"name\":\"%s\"", name);
    write_work(out, row);
    buffer_add_string(out, "}\n");
}

static void write_io_row(struct buffer *out, const struct truth *truth)
{
    buffer_add_string(out, "{\"kind\":\"row\",\"table\":\"io\"");
    write_number(out, "reads", truth->reads);
    write_number(out, "bytes", truth->read_bytes);
    write_number(out, "sum_ns", truth->read_sum_ns);
    write_number(out, "union_ns", truth->read_union_ns);
    buffer_add_string(out, "}\n");
}

static void write_layer_rows(struct buffer *out, const struct truth *truth)
{
    for (size_t i = 1; i <= truth->layer_count; i++) {
        const struct totals *row = &truth->layers[i % truth->layer_count];

        buffer_add_string(out, "{\"kind\":\"row\",\"table\":\"layer_times\"");
        if (i < truth->layer_count)
            write_number(out, "layer", (int64_t)i - 1);
        else
            buffer_add_string(out, ",\"layer\":\"(no layer)\"");
        write_number(out, "kernels", row->kernels);
        write_number(out, "kernel_ns", row->kernel_ns);
        buffer_add_string(out, "}\n");
    }
}

void truth_write(const struct truth *truth, const char *path)
{
    struct output output;

    output_open(&output, path);
    for (uint32_t id = 0; id < truth->names.count; id++)
        write_range_row(&output.buffer, truth, id);
    write_remainder_row(&output.buffer, "(no range)", &truth->no_range);
    write_remainder_row(&output.buffer, "(no launch)", &truth->no_launch);
    if (truth->reads > 0)
        write_io_row(&output.buffer, truth);
    buffer_add(&output.buffer, buffer_text(&truth->step_rows));
    write_layer_rows(&output.buffer, truth);
    output_close(&output);
}

void truth_free(struct truth *truth)
{
    list_free(&truth->domains);
    intern_free(&truth->domain_names);
    intern_free(&truth->names);
    free(truth->rows);
    buffer_free(&truth->step_rows);
    free(truth->layers);
}
