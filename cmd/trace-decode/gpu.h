/* GPU work, and the calls that launched it. */
#ifndef TRACE_DECODE_GPU_H
#define TRACE_DECODE_GPU_H

#include "trace.h"

/* The sorts of call, for struct launch. */
enum call { CALL_OTHER, CALL_KERNEL, CALL_GRAPH, CALL_COUNTING_THREADS };

/* Each takes the current event, a span. */
void gpu_add_call(struct trace *trace, struct interval interval);
void gpu_add_work(struct trace *trace, enum kind kind, struct interval interval);

/* Starts the `members` of the current event as GPU work. An empty id is left out. */
void gpu_describe(struct trace *trace, struct text device, struct text stream);

/* Holds work whose `members` are set, to be joined to the launch with this key, if it has one. */
void gpu_hold(struct trace *trace, enum kind kind, struct interval interval,
              const struct sort_key *key);

/* Joins all work to its launches, and adds it to the trace's events. */
void gpu_join(struct trace *trace);

#endif
