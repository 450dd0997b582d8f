/* The instants that PyTorch writes for its allocators, with profile_memory=True. */
#ifndef TRACE_DECODE_MEMORY_H
#define TRACE_DECODE_MEMORY_H

#include "trace.h"

/* Adds the current "[memory]" event as counters. False if it is not one of a device. */
bool memory_add(struct trace *trace);

/* Adds the device and the request of the current "[OutOfMemory]" event to its payload. */
void memory_add_failure(struct trace *trace);

/* Prepares a counter, and writes one of reserved memory in front if that has changed. */
void memory_admit(struct trace *trace, struct outgoing_event *counter, struct writer *writer);

/* Sets `pool_devices`. It follows devices_name(). */
void memory_name_devices(struct trace *trace);

#endif
