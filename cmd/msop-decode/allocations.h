/* A memory_info.json: the on-chip buffers that the compiler planned, by address space. */
#ifndef MSOP_DECODE_ALLOCATIONS_H
#define MSOP_DECODE_ALLOCATIONS_H

#include "document.h"
#include "peak.h"
#include "readings.h"

enum { BANK_COUNT, GROUP_COUNT, BANKS_PER_GROUP, BANK_FACTS };

/* One copy of a buffer. */
struct allocation {
    const struct json *object, *name;
    int64_t buffer, copy; /* both from 0, within the scope and the buffer */
    bool has_size;
};

struct scope {
    const struct json *status, *error; /* either may be NULL */
    const struct json *banking[BANK_FACTS];
    struct allocation *allocations;
    struct lifetime *lifetimes; /* one for each allocation */
    size_t count, capacity, lifetime_capacity;
    int64_t buffers;
};

/* Its JSON values lie in its document. */
struct plan {
    struct document document;
    const struct json *kernel;
    struct intern names; /* of the scopes */
    struct scope *scopes;
    size_t capacity;
    struct readings readings;
};

/* Takes the compiler's shape or the flat one, and dies on any other. */
void plan_read(struct plan *plan, const char *path);
void plan_free(struct plan *plan);

#endif
