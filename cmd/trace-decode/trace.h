/*
 * What is known of the trace that is being decoded. A trace is in no useful order, and may name its
 * processes last, so every event is first put in a sorter, with most of its text ready made.
 */
#ifndef TRACE_DECODE_TRACE_H
#define TRACE_DECODE_TRACE_H

#include "categories.h"
#include "decode/allocations.h"
#include "decode/collective_calls.h"
#include "decode/event_writer.h"
#include "devices.h"
#include "label_cache.h"
#include "launch_filter.h"
#include "metadata.h"
#include "ranks.h"
#include "trace/clock.h"
#include "trace/lanes.h"

struct settings {
    bool python, api, shapes, grid, capture, launching, raw_names, partial;
    int64_t memory, threads;
};

/* An event's payload. Its members are those of its label, and then the JSON that follows this. */
struct attributes {
    uint32_t device; /* of GPU work */
    uint32_t label : LABEL_BITS;
    bool is_to_host : 1;     /* a copy, whose `device` on ROCm may be a CPU */
    bool needs_process : 1;  /* only the name of its process can tell what it is */
    bool needs_launch : 1;   /* it is wanted as a range only if it launches GPU work */
    bool is_frame : 1;       /* a Python frame, but not that of an nn.Module */
    bool has_collective : 1; /* GPU work whose own arguments name its collective */
    bool is_of_pool : 1;     /* `device` is a pool; a counter has a `struct allocation`, not JSON */
};

struct trace {
    const struct settings *settings;
    struct scanner scanner;
    const struct trace_event *event; /* the scanner's */
    struct metadata metadata;
    struct lanes lanes;
    struct ranks ranks;
    struct devices devices;
    struct allocations allocations;
    struct text *pool_devices; /* the id of the device of each pool, as JSON */
    struct label_cache labels;
    struct launch_filter launch_filter;

    struct event_writer events;      /* an event's thread is its lane */
    struct sorter *endpoints;        /* begin and end events, by time */
    struct join flows;               /* the two ends of Ascend's flows */
    struct sorter *collective_parts; /* Ascend's collectives, and the tasks that may be in them */
    struct sorter *ascend_calls;     /* by lane and time */
    bool has_wait_operators;
    struct xla *xla; /* NULL unless a process is named as XLA names them */

    struct collective_calls collective_calls;
    int64_t only_group_size;  /* while writing: the job's ranks if it has one group, or else 0 */
    struct buffer collective; /* while writing: the members that a kernel gets from its call */

    struct latest_span *latest_spans; /* while writing: that of each thread, on Ascend */
    uint32_t *latest_devices; /* while writing: the device that each thread last used, plus one */
    struct extent extent;
    int64_t recognised, work, not_work, defects[DEFECTS];

    /* The payload of the current event. */
    struct attributes attributes;
    struct buffer members;

    struct buffer scratch, spare;
};

/* The sorts of label that follow those of the roles. */
enum { LABEL_XLA_WORK = ROLE_PLAIN + 1, LABEL_XLA_OPERATION, LABEL_XLA_ROLES };

/* This is how Kineto writes a span whose time the driver lost. */
static inline bool interval_is_lost(struct interval interval)
{
    return interval.start == 0 && interval.dur == 0;
}

/* The current event's time, which also extends the trace's own. */
static inline int64_t trace_instant(struct trace *trace)
{
    int64_t time = trace_time(&trace->scanner, KEY_TS);

    extent_add(&trace->extent, &trace->scanner, time, time);
    return time;
}

/* The scanner's next item. Dies at a cut that was not allowed. */
static inline enum trace_item trace_next(struct trace *trace)
{
    enum trace_item item = scanner_next(&trace->scanner);

    if (item == TRACE_CUT && !trace->settings->partial)
        scanner_die(&trace->scanner,
                    "the trace is cut short; copy or record it again, or accept it with --partial");
    return item;
}

/*
 * Begins the payload of an event with the label of these tokens. If it returns true, the label is
 * new: the caller adds its members, and calls trace_end_label().
 */
static inline bool trace_begin_label(struct trace *trace, unsigned sort,
                                     const struct token *const *tokens, size_t count)
{
    uint32_t *known = &trace->event->memos[MEMO_LABEL];

    /* XLA's labels are made of arguments that a template may leave open. */
    if (*known >> LABEL_BITS != sort + 1 || trace->xla)
        *known = (sort + 1) << LABEL_BITS | label_cache_find(&trace->labels, sort, tokens, count);

    uint32_t label = *known % (1U << LABEL_BITS);

    trace->members.size = 0;
    trace->attributes = (struct attributes){.label = label % (1U << LABEL_BITS)};
    return label_cache_members(&trace->labels, label).size == 0;
}

static inline void trace_end_label(struct trace *trace)
{
    label_cache_keep(&trace->labels, trace->attributes.label, &trace->members);
}

/* As metadata_count_skipped(), for a sort that the event's template decides. */
static inline void trace_count_skipped(struct trace *trace, struct text sort)
{
    uint32_t *known = &trace->event->memos[MEMO_SKIPPED];

    if (!*known) {
        const int64_t *count = metadata_skipped(&trace->metadata, sort);

        *known = (uint32_t)(count - trace->metadata.skipped_counts) + 1;
    }
    trace->metadata.skipped_counts[*known - 1]++;
}

/* Adds a member to `members`. */
static inline void trace_add_text(struct trace *trace, const char *key, struct text value)
{
    buffer_add(&trace->members, TEXT(",\""));
    buffer_add_string(&trace->members, key);
    buffer_add(&trace->members, TEXT("\":"));
    json_add_string(&trace->members, value);
}

#endif
