#include "attribution.h"

#include "ranges/path.h"

#define NO_RANGE "(no range)"

enum { KERNELS = RANGES_KEY_COUNT, KERNEL, COPIES, COPY, INCLUSIVE_KERNEL, INCLUSIVE_COPY, GPU };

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
    [GPU] = {NULL, "GPU", "ns", "sum", .detail = true,
             .help = "run time of the kernels, copies and fills launched while this was the "
                     "innermost selected range"},
};

void attribution_init(struct attribution *attribution, struct row_options rows, bool any_thread)
{
    *attribution = (struct attribution){.any_thread = any_thread};
    if (rows.by_path) { /* A flame graph shows one column, which must hold all the work. */
        columns[GPU].name = "gpu_ns";
        columns[KERNEL].title = "Kernel";
        columns[INCLUSIVE_KERNEL].title = "Kernel incl";
    }
    range_rows_init(&attribution->rows, rows, columns, COUNT_OF(columns));
}

static struct attributed_thread *thread_of(struct attribution *attribution, uint32_t id)
{
    ALLOC_GROW(attribution->threads, attribution->thread_capacity,
               attribution->backward.ids.threads.count);
    return &attribution->threads[id];
}

static struct nest *process_nest(struct attribution *attribution, uint32_t thread)
{
    uint32_t id = threads_process(&attribution->backward.ids, thread);

    ALLOC_GROW(attribution->processes, attribution->process_capacity, id + 1);
    return &attribution->processes[id];
}

static struct gpu_work *work_of(struct attribution *attribution, uint32_t row)
{
    ALLOC_GROW(attribution->innermost, attribution->row_capacity, row + 1);
    return &attribution->innermost[row];
}

/* The range around the call of backward(), or NULL. */
static const struct open_range *find_call(struct attribution *attribution, uint32_t caller,
                                          int64_t now)
{
    if (caller == NO_CALLER)
        return NULL;

    struct nest *nest = &thread_of(attribution, caller)->nest;

    nest_innermost(nest, now);
    return backward_call(&attribution->backward, caller, nest, now);
}

void attribution_add_range(struct attribution *attribution, const struct reader *reader,
                           struct origin origin)
{
    struct attributed_thread *thread = thread_of(attribution, origin.thread);
    struct nest *shared = process_nest(attribution, origin.thread);
    int64_t start = record_time(&reader->record, FIELD_TS);

    range_rows_open(&attribution->rows, reader, &thread->nest, origin.thread,
                    find_call(attribution, origin.caller, start));

    struct open_range range = *nest_top(&thread->nest);

    if (thread->nest.depth == 1)
        thread->caller = origin.caller;
    attribution->has_host_ranges |= !record_has(&reader->record, FIELD_TRACK);
    work_of(attribution, range.row);
    nest_parent(shared, start, range.end);
    nest_push(shared, range);
    inclusive_open(&attribution->inclusive, start, range,
                   backward_may_enclose(&attribution->backward, origin.thread, range.end));
}

/* Where several threads train, only a launch shows whom the open ranges serve: by its stream. */
static void move_paths(struct attribution *attribution, struct origin origin, int64_t now)
{
    struct range_rows *rows = &attribution->rows;
    struct attributed_thread *thread = thread_of(attribution, origin.thread);
    const struct open_range *parent = find_call(attribution, origin.caller, now);

    thread->caller = origin.caller;
    inclusive_retract(&attribution->inclusive, origin.thread);
    for (size_t i = 0; i < thread->nest.depth; i++) {
        struct open_range *range = &thread->nest.ranges[i];

        range->row = range_rows_find(rows, parent, range_rows_domain(rows, range->row),
                                     range_rows_name(rows, range->row));
        work_of(attribution, range->row);
        inclusive_open(&attribution->inclusive, now, *range, false);
        parent = range;
    }
}

static const struct open_range *find_launcher(struct attribution *attribution, struct origin origin,
                                              int64_t now)
{
    struct attributed_thread *thread = thread_of(attribution, origin.thread);
    const struct open_range *range = nest_innermost(&thread->nest, now);

    if (range && attribution->rows.by_path && origin.caller != NO_CALLER &&
        origin.caller != thread->caller)
        move_paths(attribution, origin, now);
    if (range)
        return range;
    range = find_call(attribution, origin.caller, now);
    range = range ? range : nest_innermost(process_nest(attribution, origin.thread), now);
    if (attribution->any_thread)
        return range;
    attribution->missed_by_thread += range != NULL;
    return NULL;
}

static void add_work(struct gpu_work *sum, struct gpu_work work, int sign)
{
    sum->kernels += sign * work.kernels;
    sum->copies += sign * work.copies;
    gpu_time_add(&sum->time, work.time, sign);
}

/* In a tree, the part of a backward pass that has no range of its own lies below the call. */
static void lend_remainder(struct attribution *attribution, struct origin origin, int64_t now,
                           struct gpu_work work)
{
    struct range_rows *rows = &attribution->rows;
    const struct open_range *call = find_call(attribution, origin.caller, now);

    inclusive_lend(&attribution->inclusive, now, origin.thread, origin.caller, work.time);
    if (!call || !rows->by_path)
        return;

    uint32_t row = range_rows_find(rows, call, range_rows_domain(rows, call->row), TEXT(NO_RANGE));

    add_work(&attribution->no_range, work, -1);
    add_work(work_of(attribution, row), work, +1);
    inclusive_add(&attribution->inclusive, row, work.time);
}

static void add_remainder(struct attribution *attribution, struct origin origin, int64_t now,
                          struct gpu_work work)
{
    struct gpu_work *undecided = &thread_of(attribution, origin.thread)->undecided;

    add_work(&attribution->no_range, work, +1);
    if (origin.undecided_before > 0)
        add_work(&work, *undecided, +1);
    *undecided = origin.is_undecided ? work : (struct gpu_work){0};
    if (origin.caller != NO_CALLER)
        lend_remainder(attribution, origin, now, work);
}

/* The row of the operator that the work names itself. In a tree it lies below its scopes. */
static uint32_t add_to_scope(struct attribution *attribution, const struct record *record,
                             struct gpu_work work)
{
    struct range_rows *rows = &attribution->rows;
    struct text path = record_text(record, FIELD_SCOPE);
    struct open_range scope = {.row = NO_ROW};
    size_t depth = 0;

    for (bool has_more = true; has_more;) {
        has_more = path_take_name(&path, &attribution->scope_name);
        if (has_more && (!rows->by_path || ++depth >= PATH_DEPTH_LIMIT))
            continue;
        scope.row = range_rows_find(rows, scope.row == NO_ROW ? NULL : &scope, TEXT(SCOPE_DOMAIN),
                                    buffer_text(&attribution->scope_name));
        work_of(attribution, scope.row);
        inclusive_add(&attribution->inclusive, scope.row, work.time);
    }
    add_work(work_of(attribution, scope.row), work, +1);
    return scope.row;
}

uint32_t attribution_add_work(struct attribution *attribution, const struct record *record,
                              struct origin origin, bool by_scope)
{
    bool is_copy = kind_is_copy(record->kind);
    int64_t dur_ns = record_time(record, FIELD_DUR), now = record_time(record, FIELD_LAUNCH);
    struct gpu_work work = {!is_copy, is_copy, {is_copy ? 0 : dur_ns, is_copy ? dur_ns : 0}};

    number_add(&attribution->total_ns, dur_ns); /* This guards every other sum. */
    attribution->operations++;
    if (by_scope) {
        if (record_has(record, FIELD_LAUNCH))
            inclusive_launch(&attribution->inclusive, now, origin.thread, work.time);
        return add_to_scope(attribution, record, work);
    }
    if (!record_has(record, FIELD_LAUNCH)) {
        add_work(&attribution->no_launch, work, +1);
        return NO_ROW;
    }

    const struct open_range *range = find_launcher(attribution, origin, now);

    if (!range) {
        add_remainder(attribution, origin, now, work);
        return NO_ROW;
    }
    add_work(work_of(attribution, range->row), work, +1);
    inclusive_launch(&attribution->inclusive, now, range->thread, work.time);
    if (origin.caller != NO_CALLER && origin.caller != range->thread)
        inclusive_lend(&attribution->inclusive, now, range->thread, origin.caller, work.time);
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
    table_int(table, GPU, work->time.kernel_ns + work->time.copy_ns);
    table_row(table);
}

static void write_remainder(struct range_rows *rows, const char *name, const struct gpu_work *work)
{
    if (work->kernels + work->copies == 0)
        return;
    range_rows_set_remainder(rows, name);
    write_row(&rows->table, work, work->time);
}

static void free_nests(struct attribution *attribution)
{
    for (size_t i = 0; i < attribution->thread_capacity; i++)
        nest_free(&attribution->threads[i].nest);
    for (size_t i = 0; i < attribution->process_capacity; i++)
        nest_free(&attribution->processes[i]);
    free(attribution->threads);
    free(attribution->processes);
}

void attribution_finish(struct attribution *attribution, struct writer *writer)
{
    struct range_rows *rows = &attribution->rows;

    if (attribution->missed_by_thread > 0)
        writer_info(writer, "other_thread_ranges",
                    "(no range) includes %lld GPU operation%s launched while only another thread "
                    "had a range open; --any-thread gives such work to that range",
                    (long long)attribution->missed_by_thread,
                    number_plural(attribution->missed_by_thread));
    /* Ranges on a track are a device's own timeline, which launches nothing. */
    if (attribution->operations == 0 && attribution->has_host_ranges &&
        !attribution->has_unknown_lanes)
        writer_info(writer, "no_gpu_work", "there is no GPU work to attribute");
    inclusive_close_all(&attribution->inclusive);
    table_start(&rows->table, writer);
    for (uint32_t row = 0; row < range_rows_count(rows); row++) {
        range_rows_set_key(rows, row);
        write_row(&rows->table, &attribution->innermost[row], attribution->inclusive.rows[row]);
    }
    write_remainder(rows, NO_RANGE, &attribution->no_range);
    write_remainder(rows, "(no launch)", &attribution->no_launch);

    range_rows_free(rows);
    inclusive_free(&attribution->inclusive);
    backward_free(&attribution->backward);
    free_nests(attribution);
    free(attribution->innermost);
    buffer_free(&attribution->scope_name);
}
