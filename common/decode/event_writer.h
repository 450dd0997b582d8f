/*
 * Writes a decoder's events in stream order, within a memory budget. The decoder adds ranges, GPU
 * work and launch calls in any order. It then calls event_writer_join(), writes the records that
 * come before events, and calls event_writer_emit(). The result does not depend on the budget.
 *
 * This module knows an event's kind and times. The rest is a payload of any size, which the decoder
 * gets back when the event is written. One thread may add host events while another adds and joins
 * GPU work.
 */
#ifndef DECODE_EVENT_WRITER_H
#define DECODE_EVENT_WRITER_H

#include "decode/join.h"
#include "stream/writer.h"

struct event {
    uint32_t thread; /* the decoder's number for it; GPU work takes that of its launch */
    uint8_t kind;
    bool has_launch;      /* set by the join */
    bool needs_no_launch; /* GPU work that no call starts, so that none is reported missing */
    bool lacks_start;     /* GPU work whose time the recorder lost */
    int64_t start, dur;
};

struct event_writer {
    struct sorter *host, *work; /* each in stream order */
    int64_t origin_ns;          /* the decoder may set it; it is subtracted from every time */
    int64_t no_launch[KIND_GRAPH + 1];
    struct join join; /* calls go here, by join_add_launch() */
};

void event_writer_init(struct event_writer *events, size_t memory);
void event_writer_free(struct event_writer *events);

/* Adds a host event, or GPU work with no launch. Returns aligned room for its payload. */
void *event_writer_add(struct event_writer *events, struct event event, size_t size);

/* Puts GPU work in a sorter, its payload after it. In `join.work`, `key` is that of its launch. */
static inline void *event_store(struct sorter *sorter, struct sort_key key, struct event work,
                                size_t size)
{
    struct event *stored = sorter_add(sorter, key, sizeof work + size);

    *stored = work;
    return stored + 1;
}

/* Sees each piece of work with its call, or with NULL. Returns the payload to keep. */
typedef struct text join_hook(void *context, struct event *work, struct sort_key key,
                              const struct launch *launch, struct text payload);

void event_writer_join(struct event_writer *events, join_hook *hook, void *context);

/* Writes the warning about GPU work that has no launch, if there is any. */
void event_writer_note_no_launch(const struct event_writer *events, struct writer *writer);

/* False drops the event. It may write records that must precede the event. */
typedef bool admit_hook(void *context, const struct event *, struct text payload, struct writer *);

/* Adds the members that follow the event's times. */
typedef void describe_hook(void *context, const struct event *, struct text payload,
                           struct writer *);

/* `name` is the input's, for the line of progress. `admit` may be NULL. */
void event_writer_emit(struct event_writer *events, const char *name, admit_hook *admit,
                       describe_hook *describe, void *context, struct writer *writer);

#endif
