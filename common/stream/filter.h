/*
 * A reader joined to a writer, with the options that every filter has. For each source a filter
 * does:
 *
 *     while ((record = filter_next(filter)))
 *         filter_pass(filter, record);
 *     ...write the results...
 *
 * Frames are copied, and an anonymous source gains one, so that a later failure shows downstream.
 */
#ifndef STREAM_FILTER_H
#define STREAM_FILTER_H

#include "stream/reader.h"
#include "stream/writer.h"

struct filter_options {
    const char *output;
    bool partial, no_events;
    bool picks_events; /* it copies their lines for itself, so they must not be abbreviated */
};

#define FILTER_OPTIONS(options)                                                                    \
    OPTION_FLAG(0, "no-events", &(options).no_events, "write the results without the events"),     \
        OPTION_PARTIAL(&(options).partial), OPTION_OUTPUT(&(options).output), OPTION_QUIET

struct filter {
    struct reader reader;
    struct writer writer;
    bool no_events;
};

enum filter_input { NEEDS_EVENTS, NEEDS_ORDERED_EVENTS, TAKES_RESULTS_TOO };

void filter_run(const struct filter_options *options, struct list paths, enum filter_input input,
                void (*treat_source)(struct filter *filter));

static inline const struct record *filter_next(struct filter *filter)
{
    return reader_next(&filter->reader);
}

static inline void filter_pass(struct filter *filter, const struct record *record)
{
    if (!filter->no_events || !kind_is_event(record->kind))
        writer_pass(&filter->writer, record);
}

/* The current source's name, for messages. */
static inline const char *filter_source(struct filter *filter)
{
    return buffer_string(&filter->reader.source);
}

#endif
