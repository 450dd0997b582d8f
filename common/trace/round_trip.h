/*
 * What fmt-trace puts in a trace so that trace-decode can give the stream back. See fmt-trace(1).
 *
 * A slice or an instant whose arguments have a "kind" is a record: its time, duration, name and
 * domain are the event's, and the arguments are its other fields. Any other record travels whole,
 * in a metadata event. The other events are only for the viewer.
 */
#ifndef TRACE_ROUND_TRIP_H
#define TRACE_ROUND_TRIP_H

#include "stream/record.h"

/* The document's member that marks it, before the events. Its value is STREAM_FORMAT. */
#define ROUND_TRIP_MARK "profpipe"

/* The names of metadata events. */
#define ROUND_TRIP_SOURCE "profpipe_source" /* begins a source, which has a "name" */
#define ROUND_TRIP_SHIFT "profpipe_shift"   /* its "ns" were added to the source's times */
#define ROUND_TRIP_RECORD "profpipe_record" /* its arguments are a record */

/* Whether the event's category is the record's domain. */
static inline bool round_trip_has_domain(enum kind kind)
{
    return kind == KIND_RANGE || kind == KIND_MARK;
}

#endif
