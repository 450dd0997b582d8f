/* The current event as something that happened on the host: a range, a mark or a counter. */
#ifndef TRACE_DECODE_HOST_H
#define TRACE_DECODE_HOST_H

#include "categories.h"
#include "trace.h"

void host_add_range(struct trace *trace, enum role role, struct interval interval);
void host_add_mark(struct trace *trace);
void host_add_counter(struct trace *trace);

/* Takes a begin or an end event. When all have been taken, the second turns them into ranges. */
void host_add_endpoint(struct trace *trace);
void host_pair_endpoints(struct trace *trace);

#endif
