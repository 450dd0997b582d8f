/* A trace's times are decimal microseconds, often with more digits than a double holds. */
#ifndef TRACE_CLOCK_H
#define TRACE_CLOCK_H

#include "trace/scanner.h"

/*
 * The latest event's "ts" or "dur", as a number or a string, in nanoseconds. Further decimals are
 * rounded. Dies if it is absent, is no number, or is beyond TIME_LIMIT.
 */
int64_t trace_time(const struct scanner *scanner, enum trace_key key);

#endif
