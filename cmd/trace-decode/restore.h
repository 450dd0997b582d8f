/* Gives back the stream that fmt-trace made a trace of. See trace/round_trip.h. */
#ifndef TRACE_DECODE_RESTORE_H
#define TRACE_DECODE_RESTORE_H

#include "trace.h"

/*
 * After the member ROUND_TRIP_MARK: reads the rest of the trace, and writes its sources, of which
 * the first has been begun.
 */
void restore_sources(struct trace *trace, struct writer *writer);

#endif
