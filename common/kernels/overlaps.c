#include "kernels/overlaps.h"

#include "base/heap.h"

#define NO_TRACK UINT32_MAX

/* A stream, or a pool: the kernels of one process and device that share time with each other. */
struct overlap_track {
    bool has_work;
    int64_t end;       /* the latest so far */
    uint32_t pools[2]; /* of a stream's kernels and of its collectives; 0 until they are known */

    /* While a stream's pool is swept: its one kernel that is running. */
    int64_t number, own_ns, clock_at_start;
};

struct interval {
    int64_t start, dur_ns;
    uint32_t stream, pool;
};

struct numbered {
    struct interval interval;
    int64_t number;
};

struct reduction {
    int64_t waited_ns, shared_ns;
};

/* The clock advances by each running kernel's share of the time that passes. */
struct pool_sweep {
    struct heap running; /* streams, by the end of their kernel */
    int64_t now, clock;
};

/* The spool of work, and up to three sorters, are held at once. */
enum { STORES = 4 };

void overlaps_init(struct overlaps *overlaps, enum overlap_reach reach, size_t memory)
{
    *overlaps = (struct overlaps){.reach = reach, .memory = memory / STORES};
    spool_init(&overlaps->work, overlaps->memory);
}

void overlaps_free(struct overlaps *overlaps)
{
    intern_free(&overlaps->ids);
    free(overlaps->tracks);
    buffer_free(&overlaps->key);
    spool_free(&overlaps->work);
    if (overlaps->found)
        sorter_free(overlaps->found);
}

/* Extends a track, and returns how much of the interval lies before its earlier end. */
static int64_t extend(struct overlap_track *track, const struct interval *interval)
{
    int64_t end = interval->start + interval->dur_ns;
    int64_t covered_to = track->has_work ? track->end : interval->start;

    track->has_work = true;
    track->end = number_max(covered_to, end);
    return number_max(number_min(covered_to, end) - interval->start, 0);
}

static uint32_t find_track(struct overlaps *overlaps, const struct record *work, uint32_t scope,
                           struct text name)
{
    struct buffer *key = &overlaps->key;

    key->size = 0;
    buffer_add(key, record_text(work, FIELD_PID));
    buffer_add_char(key, '\0');
    buffer_add(key, record_text(work, FIELD_DEVICE));
    buffer_add_char(key, '\0');
    buffer_add(key, name);

    uint32_t id = intern_add(&overlaps->ids, scope, buffer_text(key));

    ALLOC_GROW(overlaps->tracks, overlaps->track_capacity, id + 1);
    return id;
}

static void place(struct overlaps *overlaps, const struct record *work, struct interval *interval)
{
    enum { STREAMS, KERNEL_POOLS, COLLECTIVE_POOLS };
    uint32_t *stream =
        model_memo_find(&overlaps->known_streams, work,
                        FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_DEVICE) | FIELD_BIT(FIELD_STREAM));

    if (*stream == MEMO_NONE)
        *stream = find_track(overlaps, work, STREAMS, record_text(work, FIELD_STREAM));
    interval->stream = *stream;
    overlaps->are_possible |= extend(&overlaps->tracks[interval->stream], interval) > 0;
    if (overlaps->reach == WITHIN_STREAMS)
        return;

    bool is_collective = text_is(record_text(work, FIELD_CLASS), "collective");

    interval->pool = overlaps->tracks[interval->stream].pools[is_collective];
    if (interval->pool == 0) { /* The first track is a stream. */
        interval->pool =
            find_track(overlaps, work, is_collective ? COLLECTIVE_POOLS : KERNEL_POOLS, TEXT(""));
        overlaps->tracks[interval->stream].pools[is_collective] = interval->pool;
    }
    overlaps->are_possible |= extend(&overlaps->tracks[interval->pool], interval) > 0;
}

void *overlaps_add(struct overlaps *overlaps, const struct record *work, size_t note_size)
{
    struct interval *interval = spool_add(&overlaps->work, sizeof *interval + note_size);

    *interval = (struct interval){record_time(work, FIELD_TS), record_time(work, FIELD_DUR),
                                  NO_TRACK, NO_TRACK};
    if (kind_is_kernel(work->kind) && record_has(work, FIELD_TS) && record_has(work, FIELD_STREAM))
        place(overlaps, work, interval);
    return interval + 1;
}

static void reduce(struct overlaps *overlaps, int64_t number, struct reduction reduction)
{
    if (reduction.waited_ns || reduction.shared_ns)
        memcpy(sorter_add(overlaps->found, (struct sort_key){number}, sizeof reduction), &reduction,
               sizeof reduction);
}

static void add_by_start(struct sorter *sorter, uint32_t track, struct numbered kernel)
{
    memcpy(sorter_add(sorter, (struct sort_key){track, kernel.interval.start}, sizeof kernel),
           &kernel, sizeof kernel);
}

/* Adds what is left of each kernel to `pools`, if the time of pools is to be shared. */
static void sweep_streams(struct overlaps *overlaps, struct sorter *pools)
{
    struct sorter *streams = sorter_new(overlaps->memory);
    int64_t number = 0;

    spool_rewind(&overlaps->work);
    for (const struct spool_item *item; (item = spool_next(&overlaps->work)); number++) {
        const struct interval *interval = (const void *)item->bytes;

        if (interval->stream != NO_TRACK)
            add_by_start(streams, interval->stream, (struct numbered){*interval, number});
    }
    memset(overlaps->tracks, 0, overlaps->track_capacity * sizeof *overlaps->tracks);
    for (const struct sorted_item *item; (item = sorter_next(streams));) {
        struct numbered kernel = *(const struct numbered *)(const void *)item->bytes;
        int64_t waited_ns = extend(&overlaps->tracks[kernel.interval.stream], &kernel.interval);

        reduce(overlaps, kernel.number, (struct reduction){.waited_ns = waited_ns});
        kernel.interval.start += waited_ns;
        kernel.interval.dur_ns -= waited_ns;
        if (kernel.interval.pool != NO_TRACK && kernel.interval.dur_ns > 0)
            add_by_start(pools, kernel.interval.pool, kernel);
    }
    sorter_free(streams);
}

/* The kernel that ends first gets the nanoseconds that do not divide, so that none is lost. */
static void share_until(struct overlaps *overlaps, struct pool_sweep *sweep, int64_t time)
{
    int64_t count = (int64_t)sweep->running.count;

    if (count) {
        sweep->clock += (time - sweep->now) / count;
        overlaps->tracks[sweep->running.items->value].clock_at_start -= (time - sweep->now) % count;
    }
    sweep->now = time;
}

static void end_kernels_until(struct overlaps *overlaps, struct pool_sweep *sweep, int64_t time)
{
    while (heap_is_due(&sweep->running, time)) {
        share_until(overlaps, sweep, sweep->running.items->time);

        const struct overlap_track *stream = &overlaps->tracks[heap_pop(&sweep->running)];
        int64_t net_ns = sweep->clock - stream->clock_at_start;

        reduce(overlaps, stream->number, (struct reduction){.shared_ns = stream->own_ns - net_ns});
    }
    if (sweep->running.count == 0)
        sweep->clock = 0;
}

static void sweep_pools(struct overlaps *overlaps, struct sorter *pools)
{
    struct pool_sweep sweep = {0};
    uint32_t pool = NO_TRACK;

    for (const struct sorted_item *item; (item = sorter_next(pools));) {
        const struct numbered *kernel = (const void *)item->bytes;
        struct interval own = kernel->interval;
        struct overlap_track *stream = &overlaps->tracks[own.stream];

        end_kernels_until(overlaps, &sweep, own.pool == pool ? own.start : INT64_MAX);
        share_until(overlaps, &sweep, own.start);
        pool = own.pool;
        stream->number = kernel->number;
        stream->own_ns = own.dur_ns;
        stream->clock_at_start = sweep.clock;
        heap_push(&sweep.running, (struct heap_item){own.start + own.dur_ns, own.stream});
    }
    end_kernels_until(overlaps, &sweep, INT64_MAX);
    heap_free(&sweep.running);
}

static void start_replay(struct overlaps *overlaps)
{
    overlaps->found = sorter_new(overlaps->memory);
    if (overlaps->are_possible) {
        struct sorter *pools = sorter_new(overlaps->memory);

        sweep_streams(overlaps, pools);
        sweep_pools(overlaps, pools);
        sorter_free(pools);
    }
    overlaps->next_found = sorter_next(overlaps->found);
    spool_rewind(&overlaps->work);
}

const void *overlaps_next(struct overlaps *overlaps, struct overlap *overlap)
{
    if (!overlaps->found)
        start_replay(overlaps);

    const struct spool_item *item = spool_next(&overlaps->work);

    if (!item)
        return NULL;

    const struct interval *interval = (const void *)item->bytes;

    *overlap = (struct overlap){interval->dur_ns};
    while (overlaps->next_found && overlaps->next_found->key.major == overlaps->replayed) {
        const struct reduction *reduction = (const void *)overlaps->next_found->bytes;

        overlap->waited_ns += reduction->waited_ns;
        overlap->shared_ns += reduction->shared_ns;
        overlaps->next_found = sorter_next(overlaps->found);
    }
    overlaps->replayed++;
    return interval + 1;
}

void overlaps_show_own_time(struct table_spec *spec, struct column *own, struct column *summed)
{
    spec->sort[0] = own->name;
    own->detail = false;
    own->share = summed->share;
    summed->share = false;
}
