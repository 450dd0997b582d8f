/* The current event as something that happened on the host: a range, a mark or a counter. */
#ifndef TRACE_DECODE_HOST_H
#define TRACE_DECODE_HOST_H

#include "roles.h"
#include "trace.h"

/*
 * Sets the trace's `members` to the domain, the name and the details asked for. Returns false, and
 * counts the event as skipped, if its domain was not asked for.
 */
bool host_describe(struct trace *trace, enum role role);

/* The event that has just been described, as a sorter holds it. */
struct held_event host_held(struct trace *trace, enum kind kind);

void host_add_range(struct trace *trace, enum role role, struct interval interval);
void host_add_mark(struct trace *trace);
void host_add_counter(struct trace *trace);

#endif
