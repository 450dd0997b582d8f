/* The second pass: writes a trace that has been gathered. */
#ifndef TRACE_DECODE_EMIT_H
#define TRACE_DECODE_EMIT_H

#include "trace.h"

void emit_trace(struct trace *trace, bool is_whole, struct writer *writer);

#endif
