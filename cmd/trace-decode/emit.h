/* The second pass: writes the stream of a trace that has been read. */
#ifndef TRACE_DECODE_EMIT_H
#define TRACE_DECODE_EMIT_H

#include "trace.h"

void emit_trace(struct trace *trace, bool is_whole, struct writer *writer);

#endif
