/* The first pass: reads a whole trace, and sends each event to where it belongs. */
#ifndef TRACE_DECODE_GATHER_H
#define TRACE_DECODE_GATHER_H

#include "trace.h"

/* Leaves every event in the trace's `events`. Returns false if the trace is cut short. */
bool gather_trace(struct trace *trace);

#endif
