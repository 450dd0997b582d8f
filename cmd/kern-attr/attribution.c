#include "attribution.h"

enum { KERNELS = RANGES_KEY_COUNT, KERNEL, COPIES, COPY, INCLUSIVE_KERNEL, INCLUSIVE_COPY };

static struct column columns[] = {
    [KERNELS] = {"kernels", "Kernels", .merge = "sum"},
    [KERNEL] = {"kernel_ns", "GPU", "ns", "sum", .share = true,
                .help = "run time of the kernels launched while this was the innermost selected "
                        "range, even if they ran after it ended"},
    [COPIES] = {"copies", "Copies", .merge = "sum", .detail = true},
    [COPY] = {"copy_ns", "Copy", "ns", "sum",
              .help = "run time of the copies and fills launched while this was the innermost "
                      "selected range"},
    [INCLUSIVE_KERNEL] = {"inclusive_kernel_ns", "GPU incl", "ns", "sum", .overlaps = true,
                          .help =
                              "run time of the kernels launched in this range or in any inside it"},
    [INCLUSIVE_COPY] =
        {"inclusive_copy_ns", "Copy incl", "ns", "sum", .overlaps = true, .detail = true,
         .help = "run time of the copies and fills launched in this range or in any inside it"},
};

void attribution_init(struct attribution *attribution, struct row_options rows, bool any_thread)
{
    *attribution = (struct attribution){.any_thread = any_thread};
    range_rows_init(&attribution->rows, rows, columns, COUNT_OF(columns));
}

static struct nest *nest_of(struct nests *nests, uint32_t id)
{
    ALLOC_GROW(nests->items, nests->capacity, id + 1);
    return &nests->items[id];
}

static struct nest *process_nest(struct attribution *attribution, uint32_t thread)
{
    return nest_of(&attribution->processes, threads_process(&attribution->ids, thread));
}

void attribution_add_range(struct attribution *attribution, const struct reader *reader)
{
    uint32_t thread = threads_find(&attribution->ids, &reader->record);
    struct nest *own = nest_of(&attribution->threads, thread);
    struct nest *shared = process_nest(attribution, thread);
    int64_t start = record_time(&reader->record, FIELD_TS);
    uint32_t row = range_rows_open(&attribution->rows, reader, own, thread);
    struct open_range range = *nest_top(own);

    ALLOC_GROW(attribution->innermost, attribution->row_capacity, row + 1);
    nest_parent(shared, start, range.end);
    nest_push(shared, range);
    inclusive_open(&attribution->inclusive, start, range);
}

static const struct open_range *find_launcher(struct attribution *attribution,
                                              const struct record *work)
{
    uint32_t thread = threads_find(&attribution->ids, work);
    int64_t launch = record_time(work, FIELD_LAUNCH);
    const struct open_range *range = nest_innermost(nest_of(&attribution->threads, thread), launch);

    if (range)
        return range;
    range = nest_innermost(process_nest(attribution, thread), launch);
    if (attribution->any_thread)
        return range;
    attribution->missed_by_thread += range != NULL;
    return NULL;
}

uint32_t attribution_add_work(struct attribution *attribution, const struct record *work)
{
    bool is_copy = kind_is_copy(work->kind);
    bool launched = record_has(work, FIELD_LAUNCH);
    int64_t dur_ns = record_time(work, FIELD_DUR);
    struct gpu_time time = {is_copy ? 0 : dur_ns, is_copy ? dur_ns : 0};
    const struct open_range *range = launched ? find_launcher(attribution, work) : NULL;
    struct gpu_work *sum = range      ? &attribution->innermost[range->row]
                           : launched ? &attribution->no_range
                                      : &attribution->no_launch;

    number_add(&attribution->total_ns, dur_ns); /* This guards every other sum. */
    attribution->operations++;
    sum->kernels += !is_copy;
    sum->copies += is_copy;
    sum->time.kernel_ns += time.kernel_ns;
    sum->time.copy_ns += time.copy_ns;
    if (!range)
        return NO_ROW;
    inclusive_launch(&attribution->inclusive, record_time(work, FIELD_LAUNCH), range->thread, time);
    return range->row;
}

static void write_row(struct table *table, const struct gpu_work *work, struct gpu_time inclusive)
{
    table_int(table, KERNELS, work->kernels);
    table_int(table, KERNEL, work->time.kernel_ns);
    table_int(table, COPIES, work->copies);
    table_int(table, COPY, work->time.copy_ns);
    table_int(table, INCLUSIVE_KERNEL, inclusive.kernel_ns);
    table_int(table, INCLUSIVE_COPY, inclusive.copy_ns);
    table_row(table);
}

static void write_remainder(struct range_rows *rows, const char *name, const struct gpu_work *work)
{
    if (work->kernels + work->copies == 0)
        return;
    range_rows_set_remainder(rows, name);
    write_row(&rows->table, work, work->time);
}

static void free_nests(struct nests *nests)
{
    for (size_t i = 0; i < nests->capacity; i++)
        nest_free(&nests->items[i]);
    free(nests->items);
}

void attribution_finish(struct attribution *attribution, struct writer *writer)
{
    struct range_rows *rows = &attribution->rows;

    if (attribution->missed_by_thread > 0)
        writer_info(writer,
                    "(no range) includes %lld GPU operation%s launched while only another thread "
                    "had a range open; --any-thread gives such work to that range",
                    (long long)attribution->missed_by_thread,
                    number_plural(attribution->missed_by_thread));
    /* Ranges on a track are a device's own timeline, which launches nothing. */
    if (attribution->operations == 0 &&
        intern_find(&attribution->ids.tracks, 0, TEXT("")) != INTERN_NONE)
        writer_info(writer, "there is no GPU work to attribute");
    inclusive_close_all(&attribution->inclusive);
    table_start(&rows->table, writer);
    for (uint32_t row = 0; row < range_rows_count(rows); row++) {
        range_rows_set_key(rows, row);
        write_row(&rows->table, &attribution->innermost[row], attribution->inclusive.rows[row]);
    }
    write_remainder(rows, "(no range)", &attribution->no_range);
    write_remainder(rows, "(no launch)", &attribution->no_launch);

    range_rows_free(rows);
    inclusive_free(&attribution->inclusive);
    threads_free(&attribution->ids);
    free_nests(&attribution->threads);
    free_nests(&attribution->processes);
    free(attribution->innermost);
}
