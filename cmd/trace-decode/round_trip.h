/* Decodes a trace that fmt-trace wrote back into its stream. See trace/round_trip.h. */
#ifndef TRACE_DECODE_ROUND_TRIP_H
#define TRACE_DECODE_ROUND_TRIP_H

#include "trace.h"

/*
 * After the member ROUND_TRIP_MARK: reads the rest of the trace, and writes its sources, of which
 * the first has been begun.
 */
void round_trip_decode(struct trace *trace, struct writer *writer);

#endif
