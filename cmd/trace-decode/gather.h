/* The first pass: reads a whole trace, and sends each event to where it belongs. */
#ifndef TRACE_DECODE_GATHER_H
#define TRACE_DECODE_GATHER_H

#include "trace.h"

/*
 * Leaves every event in the trace's `events`, and returns TRACE_END or TRACE_CUT. At the mark of a
 * trace that fmt-trace wrote it stops instead, and returns TRACE_MEMBER.
 */
enum trace_item gather_trace(struct trace *trace);

/* Dies if the trace ended in a cut that was not allowed. */
void gather_check_end(struct trace *trace, enum trace_item item);

#endif
