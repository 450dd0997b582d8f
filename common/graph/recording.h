/*
 * What the graph is built from: the threads, streams and steps of one source, and its events as
 * points, work and other items. They are taken in order of host time, with GPU work right after its
 * launch, so that every cause precedes its effect.
 */
#ifndef GRAPH_RECORDING_H
#define GRAPH_RECORDING_H

#include "base/intmap.h"
#include "graph/points.h"
#include "graph/scope.h"
#include "graph/timed_rows.h"
#include "ranges/backward.h"
#include "stream/call_role.h"

enum {
    MICROSECOND = 1000,
    PLAIN_CALL_NS = 10 * MICROSECOND, /* a launch call that does nothing else is within this */
    SILENCE_NS = 100 * MICROSECOND,   /* a thread with no event for so long may be asleep */
    STALL_NS = 1000 * MICROSECOND,
};

enum cause {
    CAUSE_HOST,
    CAUSE_LAUNCH,
    CAUSE_QUEUE,
    CAUSE_KERNEL,
    CAUSE_COLLECTIVE,
    CAUSE_COPY,
    CAUSE_WAKE,
    CAUSE_UNRECORDED,
    CAUSE_COUNT
};

/* At equal times, items come in this order, and work after them. */
enum item_type { ITEM_HANDOVER, ITEM_POINT, ITEM_STEP, ITEM_LOSS, ITEM_PAUSE };

static inline struct sort_key item_key(int64_t ns, enum item_type type)
{
    return (struct sort_key){ns, type};
}

/* The thread's next point waited for the other thread. */
struct handover_item {
    uint32_t thread, other;
};

/* The thread launches nothing, and waits for nothing, from now until then. */
struct pause_item {
    uint32_t thread;
    int64_t until;
};

struct work_item {
    /* Its traits, which much other work shares, and their id among the `work_traits`. */
    uint32_t thread; /* or NO_ID */
    uint32_t stream, name, choices;
    uint8_t cause;
    bool has_step, is_end;
    bool is_fresh; /* it has no launch, and was not queued before the recording either */
    uint32_t traits;

    uint32_t event;
    bool in_corrupt; /* its duration is corrupt, or one that spans it is */
    int64_t launch_ns, call_ns;
    int64_t issued_ns;  /* its place among the items */
    int64_t start, end; /* less the time in which earlier work of its stream still ran */
    int64_t overlap_ns; /* by which `start` is later than recorded */
    int64_t idle_ns;    /* of its device just before it, up to STALL_NS */
};

enum { WORK_TRAITS_SIZE = offsetof(struct work_item, traits) };

struct span_name {
    uint32_t domain, first_thread;
    uint8_t kind; /* a range, a call or a frame */
    bool is_window, marks_step;
};

struct host_thread {
    uint32_t process;
    uint32_t caller; /* for which it runs backward passes; else the thread itself */
    int64_t gpu_ns;
    int64_t evident_ns; /* its later points may only be where the recording stopped */
    bool is_in_graph, may_end, has_handovers, has_windows;

    struct nest nest;
    int64_t latest_ns, pause_ns, launch_ns;
    uint32_t stream; /* on which it launched last, if it has */
    uint32_t polls;  /* since its last point */
    uint32_t event;  /* the latest that opened a span */
    bool has_points, has_opened, in_call, in_blocking_call;
};

struct host_process {
    int64_t gpu_ns, collective_ns, last_work_ns;
    int64_t least_latency_ns; /* from a launch to its start, once there is work */
    int64_t late_ns;          /* the most by which work ended after a call that waited for it */
    uint32_t stream;          /* that of its first launch */
    bool has_work, has_streams, has_devices; /* the last two: it has several */
    bool may_end, has_windows, is_capturing;
    int64_t unanswered, first_unanswered_ns, last_unanswered_ns; /* launches without work */
};

struct gpu_stream {
    uint32_t process, device, label;
    int64_t count;
    struct {
        int64_t start, end, launch_ns, next_start;
        uint32_t event, spanned;
    } longest; /* the work that ends last so far, and what has run within it */
};

struct run_step {
    int64_t number, start, end;
    uint32_t name, pid; /* a span's name; a label, or NO_ID */
    uint32_t sort;      /* steps of one sort should take the same time */
    bool is_inferred, is_chosen;

    /* Once the graph is built. A launch without work was lost, or the recording ended first. */
    bool has_lost_work, is_unfinished, has_corrupt_work;
};

/* What went wrong in recording, or makes it no ordinary run. */
struct recording_counts {
    int64_t work, launched, replayed, untimed, lost, unfinished, captured, corrupt;
    int64_t first_corrupt_ns;
    uint32_t first_corrupt_name;
};

struct recording {
    struct scope *scope;
    int64_t from_ns, to_ns; /* the scope's, within any window of an earlier selection */
    size_t memory;
    struct sorter *items, *silences;
    struct points points; /* they precede those among `items` that have the same time */
    struct timed_rows work_by_start, work_by_issue;
    uint32_t events;
    int64_t dur_ns, last_tagged_ns;
    bool has_waits, has_holes, has_unknown_lanes;
    bool ignores_work_names; /* for a caller to set, if classes are enough */
    struct recording_counts counts;

    struct intern labels;     /* of devices, streams, domains, classes and the like */
    struct intern work_names; /* each in the scope of its class */
    struct intern span_names, stream_keys, work_traits;
    struct model_memo known_names, known_traits; /* the first is of spans, and of launch calls */
    uint32_t label_guesses[FIELD_UNKNOWN];
    struct intmap true_ends; /* of work with a corrupt duration, by event */
    struct backward backward;
    struct span_name *spans;
    struct host_thread *threads;
    struct host_process *processes;
    struct gpu_stream *streams;
    struct run_step *steps;
    size_t thread_count, process_count, step_count;
    size_t span_capacity, thread_capacity, process_capacity, stream_capacity, step_capacity;
    struct buffer scratch;
};

void recording_init(struct recording *recording, struct scope *scope, size_t memory);

/*
 * Takes every record of a source, in stream order. `choices` are bits that the node of GPU work
 * gets back. Returns the number that the nodes will have for the event, or NO_ID.
 */
uint32_t recording_add(struct recording *recording, const struct record *record, uint32_t choices);

/* Ends the adding. */
void recording_finish(struct recording *recording);

void recording_free(struct recording *recording);

#endif
