/*
 * Turns a recorder's allocations and releases of device memory into counters. A decoder stores each
 * as the payload of a counter event, and hands them back in stream order. Addresses stay here: a
 * release is paired with its allocation by a serial number. Memory is that of the live allocations.
 */
#ifndef DECODE_ALLOCATIONS_H
#define DECODE_ALLOCATIONS_H

#include "base/intern.h"
#include "base/intmap.h"
#include "decode/event_writer.h"

struct allocation {
    uint32_t pool; /* from allocations_pool() */
    bool has_level, has_address;
    int64_t bytes;    /* negative for a release */
    int64_t level;    /* the total after it, if `has_level` */
    int64_t reserved; /* what the allocator then held of the device; negative if unknown */
    uint64_t address;
};

/* All zero to begin with. */
struct allocations {
    struct intern devices; /* each in the scope of its process */
    struct allocation_pool *pools;
    size_t capacity;
    int64_t count;
};

/* Numbers the memory that one process has on one device. `process` is any number. */
uint32_t allocations_pool(struct allocations *allocations, uint32_t process, struct text device);

/*
 * For the hook `admit`, with an event whose payload ends in an allocation. It leaves only the pool
 * of that, and sets the event's readings. Returns the reserved memory if it has changed, or else
 * -1.
 */
int64_t allocations_admit(struct allocations *allocations, struct outgoing_event *counter);

/* Writes the members of a counter that follow its thread. `device` is its id, as JSON. */
void allocations_describe(const char *series, struct text device, struct writer *writer);

void allocations_free(struct allocations *allocations);

#endif
