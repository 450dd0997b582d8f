/* A memory_info.json: the on-chip buffers that the compiler planned, by address space. */
#ifndef MSOP_DECODE_MEMORY_INFO_H
#define MSOP_DECODE_MEMORY_INFO_H

#include "base/intern.h"
#include "json_file.h"
#include "values.h"

enum { BANK_COUNT, GROUP_COUNT, BANKS_PER_GROUP, BANK_FIELDS };

enum { NO_ADDRESS = -1 };

/* It is live at both `start` and `end`. One with NO_ADDRESS shares memory with no other. */
struct lifetime {
    int64_t start, end, address, size;
};

/* One copy of a buffer. What the file does not say is empty. */
struct allocation {
    struct text name, definition, location;
    struct text banks, groups; /* with spaces between */
    struct cell allocated, temporary;
    int64_t buffer, copy; /* both from 0, within the scope and the buffer */
    struct lifetime life;
    bool has_size;
};

struct scope {
    struct text status, error;
    struct cell banking[BANK_FIELDS];
    struct allocation *allocations;
    size_t count, capacity;
    int64_t buffers;
};

/* Its texts lie in its document or its arena. */
struct memory_plan {
    struct json_file document;
    struct text kernel;
    struct intern names; /* of the scopes */
    struct scope *scopes;
    size_t capacity;
    int64_t skipped;
    struct arena arena;
};

/* Takes the compiler's shape or the flat one, and dies on any other. */
void memory_plan_read(struct memory_plan *plan, const char *path);
void memory_plan_free(struct memory_plan *plan);

#endif
