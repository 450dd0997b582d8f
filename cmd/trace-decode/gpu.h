/* GPU work, and the calls that launched it. */
#ifndef TRACE_DECODE_GPU_H
#define TRACE_DECODE_GPU_H

#include "trace.h"

/* The sorts of call, for struct launch. */
enum call { CALL_OTHER, CALL_KERNEL, CALL_GRAPH, CALL_COUNTING_THREADS };

/* Kept as numbers until the launch is known, since that says what the grid counts. */
struct dimensions {
    int32_t grid[3], block[3];
    int32_t known;
};

/* Work that has yet to be joined to its launch. Its members follow it. */
struct pending_work {
    struct held_event held;
    int64_t offset;   /* in the file */
    uint32_t gpu_pid; /* among those of the trace's `ranks` */
    struct dimensions sizes;
};

/* Each takes the current event, a span. */
void gpu_add_call(struct trace *trace, struct interval interval);
void gpu_add_work(struct trace *trace, enum kind kind, struct interval interval);

/* Starts the `members` of the current event as GPU work. An empty stream is left out. */
void gpu_describe(struct trace *trace, struct text stream);

static inline struct held_event gpu_held(enum kind kind, struct interval interval, uint32_t device)
{
    return (struct held_event){interval.start, interval.dur, .device = device,
                               .kind = (uint8_t)kind, .has_start = !interval_is_lost(interval)};
}

/* Puts the work that has just been described in a sorter, as a `struct pending_work`. */
void gpu_hold(struct trace *trace, struct sorter *sorter, struct sort_key key,
              struct held_event work);

/* Joins all work to its launches, and adds it to the trace's events. */
void gpu_join(struct trace *trace);

#endif
