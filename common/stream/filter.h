/*
 * A reader joined to a writer, with the options that every filter has.
 *
 *     while (filter_next_source(&filter)) {
 *         while ((record = filter_next(&filter)))
 *             filter_pass(&filter, record);
 *         ...write the results...
 *     }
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
};

#define FILTER_OPTIONS(options)                                                                    \
    OPTION_FLAG(0, "no-events", &(options).no_events, "write the results without the events"),     \
        OPTION_PARTIAL(&(options).partial), OPTION_OUTPUT(&(options).output), OPTION_QUIET

struct filter {
    struct reader reader;
    struct writer writer;
    bool no_events;
    bool takes_reports; /* set by a filter that is of use on a source without its events */
};

/* The filter must not move while it is open. */
void filter_open(struct filter *filter, const struct filter_options *options, struct list paths);
void filter_close(struct filter *filter);

bool filter_next_source(struct filter *filter);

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
