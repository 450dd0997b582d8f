/*
 * What is known of the trace that is being decoded. A trace is in no useful order, and may name its
 * processes last, so every event is first put in a sorter, with most of its text ready made.
 */
#ifndef TRACE_DECODE_TRACE_H
#define TRACE_DECODE_TRACE_H

#include "decode/join.h"
#include "devices.h"
#include "labels.h"
#include "launching.h"
#include "metadata.h"
#include "ranks.h"
#include "trace/clock.h"
#include "trace/lanes.h"

struct settings {
    bool python, api, shapes, grid, launching, raw_names, partial;
    int64_t memory, threads;
};

/*
 * What the sorters hold. Its members are those of its label, and then those that follow it as JSON.
 * Host time is in the sorter's key.
 */
struct held_event {
    int64_t start, dur; /* of GPU work */
    uint32_t lane;      /* the thread; for GPU work, that of its launch */
    uint32_t label;
    uint32_t device; /* of GPU work */
    uint8_t kind;
    bool has_launch : 1, has_start : 1;
    bool is_to_host : 1;    /* a copy, whose `device` on ROCm may be a CPU */
    bool needs_process : 1; /* only the name of its process can tell what it is */
    bool needs_launch : 1;  /* it is wanted only if it launches GPU work */
};

struct trace {
    const struct settings *settings;
    struct scanner scanner;
    const struct trace_event *event; /* the scanner's */
    struct metadata metadata;
    struct lanes lanes;
    struct ranks ranks;
    struct devices devices;
    struct labels labels;
    struct launching launching;

    struct sorter *events;  /* in stream order */
    struct sorter *halves;  /* begin and end events, by time */
    struct join launches;   /* calls and GPU work */
    struct join flows;      /* the two ends of Ascend's arrows */
    struct sorter *repeats; /* Ascend's collectives, and the tasks that may be parts of them */

    struct extent extent;
    int64_t recognised, launch_calls, work, not_work, no_launch[KIND_GRAPH + 1], defects[DEFECTS];

    /* What has been made of the event in hand. */
    uint32_t label;
    struct buffer members;
    bool needs_launch;

    struct buffer scratch, spare;
};

/* This is how Kineto writes a span whose time the driver lost. */
static inline bool interval_is_lost(struct interval interval)
{
    return interval.start == 0 && interval.dur == 0;
}

/* The current event's time, which also extends the trace's own. */
int64_t trace_instant(struct trace *trace);
struct interval trace_interval(struct trace *trace);

/* Puts an event in a sorter, with `members` after it. */
struct held_event *trace_hold(struct sorter *sorter, struct sort_key key, struct held_event held,
                              struct text members);

static inline struct text held_members(const struct sorted_item *item)
{
    return text_after(sorted_text(item), sizeof(struct held_event));
}

/*
 * Begins the members of an event with the label of these tokens. If it returns true, the label is
 * new: the caller adds its members, and calls trace_end_label().
 */
static inline bool trace_begin_label(struct trace *trace, unsigned sort,
                                     const struct token *const *tokens, size_t count)
{
    trace->members.size = 0;
    trace->label = labels_find(&trace->labels, sort, tokens, count);
    return labels_members(&trace->labels, trace->label).size == 0;
}

static inline void trace_end_label(struct trace *trace)
{
    labels_keep(&trace->labels, trace->label, &trace->members);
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
