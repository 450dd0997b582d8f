#include "host_ranges.h"

#define NOT_LISTED SIZE_MAX

struct spooled_range {
    int64_t start, end;
    uint32_t thread, row;
};

/* An item of the sorter: a gap at its start, or a listed one at its middle. */
struct sorted_gap {
    struct gap gap;
    size_t listed;
};

struct open_gap {
    int64_t launched, end;
    struct timed_nest *own;     /* of its thread */
    struct timed_nest *charged; /* at present */
};

struct process {
    struct timed_nest timed; /* of all its threads' ranges */
    int64_t now;
    struct open_gap *gaps; /* those under way: at most one for each device */
    size_t gap_count, gap_capacity;
};

void host_init(struct host *host, size_t listed_gaps, size_t memory)
{
    *host = (struct host){.longest.wanted = listed_gaps, .end = INT64_MIN, .memory = memory};
    bare_spool_init(&host->ranges, memory / 16);
}

void host_add_range(struct host *host, const struct record *range)
{
    if (record_time(range, FIELD_DUR) == 0)
        return;

    uint32_t *row =
        model_memo_find(&host->known_rows, range, FIELD_BIT(FIELD_DOMAIN) | FIELD_BIT(FIELD_NAME));
    struct spooled_range *item = bare_spool_add(&host->ranges, sizeof *item);

    if (*row == MEMO_NONE)
        *row = intern_add(&host->rows, intern_add(&host->domains, 0, record_domain(range)),
                          record_text(range, FIELD_NAME));
    host->end = number_max(host->end, record_end(range));
    *item = (struct spooled_range){record_time(range, FIELD_TS), record_end(range),
                                   threads_find(&host->threads, range), *row};
}

void host_start(struct host *host, size_t devices)
{
    size_t threads = host->threads.threads.count, processes = host->threads.processes.count;

    host->gaps = devices > 1 ? sorter_new(host->memory) : NULL;
    host->thread_nests = alloc_zeroed(threads, sizeof *host->thread_nests);
    host->processes = alloc_zeroed(processes, sizeof *host->processes);
    host->totals.rows = alloc_zeroed(host->rows.count, sizeof *host->totals.rows);
    for (size_t i = 0; i < threads; i++)
        host->thread_nests[i].id = (uint32_t)i + 1;
    for (size_t i = 0; i < processes; i++)
        host->processes[i].timed.id = (uint32_t)(threads + i) + 1;
    bare_spool_rewind(&host->ranges);
}

static struct process *process_of(const struct host *host, uint32_t thread)
{
    return &host->processes[threads_process(&host->threads, thread)];
}

/* The nest that a gap of the thread with the nest `own` is charged to at present. */
static inline struct timed_nest *nest_of(struct host *host, struct process *process,
                                         struct timed_nest *own)
{
    if (timed_nest_innermost(own, &host->totals, process->now))
        return own;
    timed_nest_innermost(&process->timed, &host->totals, process->now);
    return &process->timed;
}

/* Charges the time up to the next moment at which a gap or its innermost range ends. */
static void charge_stretch(struct host *host, struct process *process, int64_t limit)
{
    struct open_gap *first = process->gaps, *end = first + process->gap_count, *kept = first;
    int64_t now = process->now;

    for (struct open_gap *gap = first; gap < end; gap++) {
        gap->charged = nest_of(host, process, gap->own);

        const struct open_range *range = nest_top(&gap->charged->nest);

        limit = number_min(limit, range ? number_min(range->end, gap->end) : gap->end);
    }
    for (struct open_gap *gap = first; gap < end; gap++) {
        timed_nest_charge(gap->charged, &host->totals, limit - now,
                          number_max(number_min(limit, gap->launched) - now, 0));
        if (gap->end > limit)
            *kept++ = *gap;
    }
    process->gap_count = (size_t)(kept - first);
    process->now = limit;
}

static inline void advance(struct host *host, struct process *process, int64_t until)
{
    while (process->gap_count && process->now < until)
        charge_stretch(host, process, until);
    process->now = until;
}

/* Opens the ranges that start by `when`, before which no further gap starts. */
static void open_ranges(struct host *host, int64_t when)
{
    for (const struct spooled_range *range;
         (range = bare_spool_peek(&host->ranges)) && range->start <= when;
         bare_spool_skip(&host->ranges, sizeof *range)) {
        struct process *process = process_of(host, range->thread);

        advance(host, process, range->start);
        if (range->end <= when && process->gap_count == 0)
            continue; /* It lies between two gaps, and so does all that it would hide. */
        timed_nest_open(&host->thread_nests[range->thread], &host->totals, range->start, range->end,
                        range->row);
        timed_nest_open(&process->timed, &host->totals, range->start, range->end, range->row);
    }
}

static inline struct process *process_at(struct host *host, uint32_t thread, int64_t when)
{
    struct process *process = process_of(host, thread);

    open_ranges(host, when);
    advance(host, process, when);
    return process;
}

static inline void open_gap(struct host *host, const struct gap *gap)
{
    struct process *process = process_at(host, gap->thread, gap->start);

    ALLOC_GROW(process->gaps, process->gap_capacity, process->gap_count + 1);
    process->gaps[process->gap_count++] =
        (struct open_gap){gap->launched, gap->end, &host->thread_nests[gap->thread]};
}

static int64_t middle_of(const struct gap *gap)
{
    return gap->start + gap_length(gap) / 2;
}

static uint32_t holder_of(struct host *host, const struct gap *gap)
{
    struct process *process = process_at(host, gap->thread, middle_of(gap));

    return timed_nest_holder(nest_of(host, process, &host->thread_nests[gap->thread]), gap->start,
                             gap->end);
}

static void sort_gap(struct host *host, int64_t when, const struct gap *gap, size_t listed)
{
    struct sorted_gap *sorted = sorter_add(host->gaps, (struct sort_key){when}, sizeof *sorted);

    *sorted = (struct sorted_gap){*gap, listed};
}

void host_add_gap(struct host *host, const struct gap *gap, enum gap_place place)
{
    bool has_thread = gap->thread != NO_THREAD;

    if (has_thread && place == GAP_BETWEEN) {
        if (host->gaps)
            sort_gap(host, gap->start, gap, NOT_LISTED);
        else
            open_gap(host, gap);
    }
    if (longest_may_keep(&host->longest, gap))
        longest_add(&host->longest,
                    (struct listed_gap){*gap, place,
                                        has_thread && !host->gaps ? holder_of(host, gap) : NO_ROW});
}

static void replay_sorted_gaps(struct host *host)
{
    struct listed_gap *listed = host->longest.gaps;

    for (size_t i = 0; i < host->longest.count; i++)
        if (listed[i].gap.thread != NO_THREAD)
            sort_gap(host, middle_of(&listed[i].gap), &listed[i].gap, i);
    for (const struct sorted_item *item; (item = sorter_next(host->gaps));) {
        const struct sorted_gap *sorted = (const void *)item->bytes;

        if (sorted->listed == NOT_LISTED)
            open_gap(host, &sorted->gap);
        else
            listed[sorted->listed].row = holder_of(host, &sorted->gap);
    }
}

void host_finish(struct host *host)
{
    longest_settle(&host->longest);
    if (host->gaps)
        replay_sorted_gaps(host);
    open_ranges(host, INT64_MAX);
    for (size_t i = 0; i < host->threads.processes.count; i++) {
        advance(host, &host->processes[i], INT64_MAX);
        timed_nest_finish(&host->processes[i].timed, &host->totals);
        free(host->processes[i].gaps);
    }
    for (size_t i = 0; i < host->threads.threads.count; i++)
        timed_nest_finish(&host->thread_nests[i], &host->totals);
}

void host_free(struct host *host)
{
    threads_free(&host->threads);
    intern_free(&host->domains);
    intern_free(&host->rows);
    free(host->totals.rows);
    intmap_free(&host->totals.timed);
    free(host->longest.gaps);
    bare_spool_free(&host->ranges);
    sorter_free(host->gaps);
    free(host->thread_nests);
    free(host->processes);
}
