/*
 * Writes a decoder's events in stream order, within a memory budget. The decoder adds ranges, GPU
 * work and calls in any order. It then calls event_writer_join(), writes the records that
 * come before events, and calls event_writer_emit(). The result does not depend on the budget.
 *
 * This module knows an event's kind, times and call. The rest is a payload of any size, which the
 * decoder gets back when the event is written. One thread may add host events while another adds
 * and joins GPU work and calls.
 */
#ifndef DECODE_EVENT_WRITER_H
#define DECODE_EVENT_WRITER_H

#include "base/text_cache.h"
#include "decode/calls.h"

struct event_writer {
    struct sorter *host, *work; /* each in stream order; `call` records go with the work */
    int64_t origin_ns;          /* the decoder may set it; it is subtracted from every time */
    bool only_unjoined_calls;   /* the decoder sets it if no launch is to become a `call` record */
    _Alignas(CACHE_LINE) int64_t no_launch[KIND_GRAPH + 1];
    struct join join; /* work goes here by event_store(), with the key of its launch */
    struct calls calls;
    struct text_cache endings; /* what followed the times in earlier lines */
    struct buffer readings;    /* of the event that is being written */
};

void event_writer_init(struct event_writer *events, size_t memory);
void event_writer_free(struct event_writer *events);

/* Adds a host event, or GPU work with no launch. Returns aligned room for its payload. */
void *event_writer_add(struct event_writer *events, struct event event, size_t size);

/* Adds a host event on the thread that adds GPU work. At equal times it follows the other's. */
void *event_writer_add_beside_work(struct event_writer *events, struct event event, size_t size);

/* Sees each piece of work with its call, or with NULL. Returns the payload to keep. */
typedef struct text join_hook(void *context, const struct event *work, struct sort_key key,
                              const struct launch *launch, struct text payload);

/* `hook` may be NULL. */
void event_writer_join(struct event_writer *events, join_hook *hook, void *context);

/* Writes the warning about GPU work that has no launch, if there is any. */
void event_writer_note_no_launch(const struct event_writer *events, struct writer *writer);

struct outgoing_event {
    struct event event;
    struct text payload;
    bool varies; /* more than its kind, thread, call and payload decides what follows its times */
    struct buffer *readings; /* empty; `admit` may add members that end the line, and may vary */

    /* Of work that has a launch. */
    int64_t launch_ns;
    int64_t call_ns;  /* negative if it is not known */
    struct text call; /* as JSON; empty if it is not known */
};

/*
 * The decoder's part in writing an event. The ending of an earlier line is copied where it fits, so
 * only `admit` is sure to be called, unless the event varies. Counters do at first.
 */
struct event_hooks {
    /* False drops the event. It may change the event, and write records in front. May be NULL. */
    bool (*admit)(void *context, struct outgoing_event *, struct writer *);

    /* Adds the pid and the tid. */
    void (*name_thread)(void *context, const struct event *, struct writer *);

    /* Adds the remaining members of any event but a call. */
    void (*describe)(void *context, const struct event *, struct text payload, struct writer *);
};

/* `name` is the input's, for the line of progress. */
void event_writer_emit(struct event_writer *events, const char *name,
                       const struct event_hooks *hooks, void *context, struct writer *writer);

#endif
