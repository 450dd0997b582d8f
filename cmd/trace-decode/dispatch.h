/* The first pass: reads a whole trace, and hands each event to the code for its phase and category.
 */
#ifndef TRACE_DECODE_DISPATCH_H
#define TRACE_DECODE_DISPATCH_H

#include "trace.h"

/*
 * Leaves every event in the trace's `events`, and returns TRACE_END or TRACE_CUT. At the mark of a
 * trace that fmt-trace wrote it stops instead, and returns TRACE_MEMBER.
 */
enum trace_item dispatch_trace(struct trace *trace);

#endif
