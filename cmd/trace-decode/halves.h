/* Ranges that are written as two events: B and E on one thread, or b and e with one id. */
#ifndef TRACE_DECODE_HALVES_H
#define TRACE_DECODE_HALVES_H

#include "trace.h"

/* Takes the current event, whose phase is one of those four letters. */
void halves_add(struct trace *trace);

/* Pairs them all, in order of time, and adds the ranges to the trace's events. */
void halves_pair(struct trace *trace);

#endif
