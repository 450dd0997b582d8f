/* cp-sweep: the count, inclusive time and self time of host ranges. */
#include "ranges/backward.h"
#include "ranges/domains.h"
#include "ranges/group_step.h"
#include "ranges/rows.h"

static struct {
    struct filter_options filter;
    struct list domains;
    struct row_options rows;
} settings;

static const struct option options[] = {
    OPTION_DOMAIN(&settings.domains),
    ROW_OPTIONS(settings.rows),
    FILTER_OPTIONS(settings.filter),
};

static const struct command command = {
    .name = "cp-sweep",
    .operands = "[STREAM...]",
    .summary = "Measure host time for each range: in all, and while it was the innermost (self).",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract run.sqlite | cp-sweep | fmt-table\n"
                "nvtx-extract run.sqlite | cp-sweep --path | kern-attr --path | fmt-table",
};

enum { COUNT = RANGES_KEY_COUNT, HOST, SELF };

static struct column columns[] = {
    [COUNT] = {"count", "Count", .merge = "sum"},
    [HOST] = {"host_ns", "Host", "ns", "sum", .overlaps = true,
              .help = "from start to end on the host, with the ranges inside it and any waiting"},
    [SELF] = {"self_ns", "Self", "ns", "sum", .share = true,
              .help = "host time with no other selected range inside it, summed over threads"},
};

struct host_time {
    int64_t count, host_ns, self_ns;
    bool is_made_up;
};

struct thread {
    struct nest nest;
    int64_t swept_ns; /* self time has been handed out up to here */
};

struct sweep {
    struct range_rows rows;
    struct host_time *times;
    size_t time_capacity;
    struct backward backward;
    struct thread *threads;
    size_t thread_capacity;
    bool has_tracks; /* such as an operator's pipes, which are not on the host */
};

static void credit(struct sweep *sweep, struct thread *thread, const struct open_range *innermost,
                   int64_t until)
{
    if (innermost) /* Cannot overflow: it is part of host_ns, which is checked. */
        sweep->times[innermost->row].self_ns += until - thread->swept_ns;
    thread->swept_ns = until;
}

static void sweep_to(struct sweep *sweep, struct thread *thread, int64_t now)
{
    for (const struct open_range *ended; (ended = nest_pop_ended(&thread->nest, now));)
        credit(sweep, thread, ended, ended->end);
    credit(sweep, thread, nest_top(&thread->nest), now);
}

static void add_range(struct sweep *sweep, const struct reader *reader, struct origin origin)
{
    const struct record *range = &reader->record;
    int64_t now = record_time(range, FIELD_TS);
    const struct open_range *call = NULL;

    ALLOC_GROW(sweep->threads, sweep->thread_capacity, sweep->backward.ids.threads.count);

    struct thread *thread = &sweep->threads[origin.thread];

    sweep_to(sweep, thread, now);
    if (origin.caller != NO_CALLER)
        call = backward_call(&sweep->backward, origin.caller, &sweep->threads[origin.caller].nest,
                             now);

    uint32_t row = range_rows_open(&sweep->rows, reader, &thread->nest, origin.thread, call);

    ALLOC_GROW(sweep->times, sweep->time_capacity, row + 1);
    sweep->has_tracks |= record_has(range, FIELD_TRACK);
    sweep->times[row].count++;
    number_add(&sweep->times[row].host_ns, record_time(range, FIELD_DUR));
    sweep->times[row].is_made_up = record_has(range, FIELD_STEP_NUM) &&
                                   text_is(record_text(range, FIELD_NAME), GROUP_STEP_NAME);
}

static void finish_sweep(struct sweep *sweep, struct writer *writer)
{
    struct table *table = &sweep->rows.table;

    for (size_t i = 0; i < sweep->thread_capacity; i++) {
        sweep_to(sweep, &sweep->threads[i], TIME_LIMIT);
        nest_free(&sweep->threads[i].nest);
    }
    columns[HOST].title = sweep->has_tracks ? "All cores" : "Host";
    table_start(table, writer);
    for (uint32_t row = 0; row < range_rows_count(&sweep->rows); row++) {
        range_rows_set_key(&sweep->rows, row);
        table_int(table, COUNT, sweep->times[row].count);
        table_int(table, HOST, sweep->times[row].host_ns);
        table_int(table, SELF, sweep->times[row].is_made_up ? 0 : sweep->times[row].self_ns);
        table_row(table);
    }
    range_rows_free(&sweep->rows);
    backward_free(&sweep->backward);
    free(sweep->threads);
    free(sweep->times);
}

/* Only paths depend on who called the backward pass. */
static struct origin origin_of(struct sweep *sweep, const struct record *record)
{
    if (settings.rows.by_path)
        return backward_follow(&sweep->backward, record);
    return (struct origin){
        record->kind == KIND_RANGE ? threads_find(&sweep->backward.ids, record) : 0, NO_CALLER};
}

static void sweep_source(struct filter *filter)
{
    struct domain_choice domains = {.wanted = &settings.domains};
    struct sweep sweep = {0};

    range_rows_init(&sweep.rows, settings.rows, columns, COUNT_OF(columns));
    sweep.rows.spec.leads = true;
    for (const struct record *record; (record = filter_next(filter));) {
        struct origin origin = origin_of(&sweep, record);

        if (domain_choice_takes(&domains, record))
            add_range(&sweep, &filter->reader, origin);
        else if (!settings.rows.by_path && record->kind != KIND_RANGE)
            reader_skip_like(&filter->reader, PASS_THEM);
        if (!table_absorb(&sweep.rows.table, &filter->reader, record))
            filter_pass(filter, record);
    }
    domain_choice_finish(&domains, filter, true);
    finish_sweep(&sweep, &filter->writer);
}

int main(int argc, char **argv)
{
    filter_run(&settings.filter, options_parse(&command, argc, argv), NEEDS_ORDERED_EVENTS,
               sweep_source);
    return 0;
}
