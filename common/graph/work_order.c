#include "graph/work_order.h"

#include "base/median.h"
#include "graph/durations.h"

enum { SAMPLE_SIZE = 1 << 15, DEFAULT_LATENCY_NS = 7000, DEFAULT_GAP_NS = 1200 };

/* The numbers in a row of `work_by_start`, and those that one of `work_by_issue` has as well. */
enum { TIME, TRAITS, EVENT, DURATION, SINCE_LAUNCH, CALL, RECORDED_COUNT };
enum { SINCE_ISSUE = RECORDED_COUNT, OVERLAP, IDLE, STREAM_AND_FLAGS, PLACED_COUNT };

struct sample {
    double values[SAMPLE_SIZE];
    size_t count;
};

struct queue {
    uint32_t stream; /* the one that stands for it */
    int64_t issued_ns, end, corrupt_end;
    bool has_run;
};

struct sweep {
    struct recording *recording;
    struct queue *queues;
    int64_t *free_ns; /* by device: when all that has started there has ended */
    struct work_order order;
    struct sample latencies, gaps;
};

static void fill_row(int64_t *row, int64_t ns, const struct work_item *work)
{
    row[TIME] = ns;
    row[TRAITS] = work->traits;
    row[EVENT] = work->event;
    row[DURATION] = work->end - work->start;
    row[SINCE_LAUNCH] = work->start - work->launch_ns;
    row[CALL] = work->call_ns;
}

static void take_row(struct work_item *work, const struct recording *recording, const int64_t *row,
                     int64_t start)
{
    work_take_traits(work, recording, (uint32_t)row[TRAITS]);
    work->event = (uint32_t)row[EVENT];
    work->start = start;
    work->end = start + row[DURATION];
    work->launch_ns = start - row[SINCE_LAUNCH];
    work->call_ns = row[CALL];
}

void work_order_add(struct recording *recording, const struct work_item *work)
{
    int64_t row[RECORDED_COUNT];

    fill_row(row, work->start, work);
    timed_rows_add(&recording->work_by_start, row, RECORDED_COUNT);
}

static void add_placed(struct sweep *sweep, const struct work_item *work)
{
    struct work_order *order = &sweep->order;
    int64_t row[PLACED_COUNT];

    fill_row(row, work->issued_ns, work);
    row[SINCE_ISSUE] = work->start - work->issued_ns;
    row[OVERLAP] = work->overlap_ns;
    row[IDLE] = work->idle_ns;
    row[STREAM_AND_FLAGS] = (int64_t)work->stream << 2 | work->is_fresh << 1 | work->in_corrupt;
    timed_rows_add(&sweep->recording->work_by_issue, row, PLACED_COUNT);
    order->first_launch_ns =
        number_min(order->first_launch_ns, work->thread != NO_ID ? work->launch_ns : work->start);
    order->last_work_ns = number_max(order->last_work_ns, work->end);
    if (work->thread != NO_ID)
        order->first_launched_work_ns = number_min(order->first_launched_work_ns, work->start);
}

void work_order_next(struct recording *recording, struct work_item *work)
{
    int64_t row[PLACED_COUNT];

    work->issued_ns = INT64_MAX;
    if (!timed_rows_next(&recording->work_by_issue, row, PLACED_COUNT))
        return;
    take_row(work, recording, row, row[TIME] + row[SINCE_ISSUE]);
    work->issued_ns = row[TIME];
    work->overlap_ns = row[OVERLAP];
    work->idle_ns = row[IDLE];
    work->stream = (uint32_t)(row[STREAM_AND_FLAGS] >> 2);
    work->is_fresh = row[STREAM_AND_FLAGS] & 2;
    work->in_corrupt = row[STREAM_AND_FLAGS] & 1;
}

static void sample_add(struct sample *sample, int64_t ns)
{
    if (sample->count < SAMPLE_SIZE && ns >= 0)
        sample->values[sample->count++] = (double)ns;
}

/* The lower quartile, since the longer delays include waits for something else. */
static int64_t usual(struct sample *sample, int64_t otherwise)
{
    median_of(sample->values, sample->count);
    return sample->count ? number_min((int64_t)sample->values[sample->count / 4], SILENCE_NS)
                         : otherwise;
}

/* Work without a launch names no process. It joins the stream, or else the device, of one. */
static void adopt_streams(struct sweep *sweep)
{
    struct recording *recording = sweep->recording;
    struct intmap owners = {0};

    for (uint32_t id = 0; id < recording->stream_keys.count; id++) {
        const struct gpu_stream *stream = &recording->streams[id];

        sweep->queues[id] = (struct queue){id, -TIME_LIMIT, .corrupt_end = INT64_MIN};
        if (stream->process == NO_ID)
            continue;
        *intmap_add(&owners, (uint64_t)stream->device << 32 | NO_ID) = id;
        *intmap_add(&owners, (uint64_t)stream->device << 32 | stream->label) = id;
    }
    for (uint32_t id = 0; id < recording->stream_keys.count; id++) {
        struct gpu_stream *stream = &recording->streams[id];
        const int64_t *same = intmap_find(&owners, (uint64_t)stream->device << 32 | stream->label);
        const int64_t *near = intmap_find(&owners, (uint64_t)stream->device << 32 | NO_ID);

        if (stream->process != NO_ID)
            continue;
        stream->process = near ? recording->streams[*near].process : 0;
        if (same) {
            sweep->queues[id].stream = (uint32_t)*same;
            recording->streams[*same].count += stream->count;
        }
    }
    intmap_free(&owners);
}

static void mend_duration(struct recording *recording, struct queue *queue, struct work_item *work)
{
    const int64_t *true_end =
        recording->true_ends.count ? intmap_find(&recording->true_ends, work->event) : NULL;

    work->in_corrupt = true_end || work->start < queue->corrupt_end;
    if (!true_end)
        return;
    queue->corrupt_end = number_max(queue->corrupt_end, work->end);
    if (recording->counts.corrupt++ == 0) {
        recording->counts.first_corrupt_ns = work->end - work->start;
        recording->counts.first_corrupt_name = work->name;
    }
    work->end = *true_end;
}

static void sample_delays(struct sweep *sweep, const struct queue *queue,
                          const struct work_item *work)
{
    if (work->thread == NO_ID || !queue->has_run)
        return;
    if (queue->end < work->launch_ns)
        sample_add(&sweep->latencies,
                   work->start - work->launch_ns - work_call_excess(work, work->launch_ns));
    else if (queue->end - work->launch_ns > work->call_ns + 2 * (int64_t)PLAIN_CALL_NS)
        sample_add(&sweep->gaps, work->start - queue->end);
}

/* Work cannot be issued before the work that precedes it on its stream, whatever its launch. */
static void place(struct sweep *sweep, struct work_item *work)
{
    struct recording *recording = sweep->recording;

    work->stream = sweep->queues[work->stream].stream;

    struct queue *queue = &sweep->queues[work->stream];
    uint32_t device = recording->streams[work->stream].device;
    int64_t *free_ns = &sweep->free_ns[device == NO_ID ? 0 : 1 + device];
    uint32_t process = recording->streams[work->stream].process;
    int64_t shift_ns =
        recording->process_count ? durations_clock_shift(&recording->processes[process]) : 0;

    mend_duration(recording, queue, work);
    if (shift_ns > 0) /* The recording does not grow by it. */
        shift_ns = number_min(
            shift_ns,
            number_max(recording->dur_ns, recording->processes[process].last_work_ns) - work->end);
    work->start += shift_ns;
    work->end += shift_ns;
    work->overlap_ns = queue->has_run ? number_max(queue->end - work->start, 0) : 0;
    if (queue->has_run) {
        work->start += work->overlap_ns;
        work->end = number_max(work->end, queue->end);
    }
    sample_delays(sweep, queue, work);
    if (work->thread != NO_ID || recording->counts.launched == 0) {
        queue->issued_ns =
            number_max(queue->issued_ns, work->thread != NO_ID ? work->launch_ns : work->start);
    } else if (work->is_fresh || work->start - *free_ns > STALL_NS) {
        work->is_fresh = true; /* Work that had been queued would not have left the GPU idle. */
        queue->issued_ns = number_max(queue->issued_ns, work->start - STALL_NS);
    } else if (!queue->has_run && work->start - *free_ns > SILENCE_NS) {
        queue->issued_ns = work->start; /* A stream that opens in a pause had nothing queued. */
    }
    queue->end = work->end;
    queue->has_run = true;
    work->issued_ns = queue->issued_ns;
    work->idle_ns = number_max(number_min(work->start - *free_ns, STALL_NS), 0);
    *free_ns = number_max(*free_ns, work->end);
    add_placed(sweep, work);
}

struct work_order work_order_find(struct recording *recording)
{
    struct sweep *sweep = alloc_zeroed(1, sizeof *sweep);
    int64_t row[RECORDED_COUNT];

    sweep->recording = recording;
    sweep->queues = alloc_zeroed(recording->stream_keys.count, sizeof *sweep->queues);
    sweep->free_ns = alloc_zeroed(1 + recording->labels.count, sizeof *sweep->free_ns);
    sweep->order = (struct work_order){.first_launch_ns = TIME_LIMIT,
                                       .first_launched_work_ns = TIME_LIMIT,
                                       .last_work_ns = -TIME_LIMIT};
    adopt_streams(sweep);
    timed_rows_rewind(&recording->work_by_start);
    for (int64_t i = 0; timed_rows_next(&recording->work_by_start, row, RECORDED_COUNT); i++) {
        struct work_item work;

        if (i == recording->counts.work / 10)
            sweep->order.early_ns = row[TIME];
        take_row(&work, recording, row, row[TIME]);
        place(sweep, &work);
    }
    timed_rows_free(&recording->work_by_start);
    timed_rows_rewind(&recording->work_by_issue);

    struct work_order order = sweep->order;

    order.latency_ns = usual(&sweep->latencies, DEFAULT_LATENCY_NS);
    order.gap_ns = usual(&sweep->gaps, DEFAULT_GAP_NS);
    free(sweep->free_ns);
    free(sweep->queues);
    free(sweep);
    return order;
}
