/* The most memory that is ever in use at once, where buffers may share addresses. */
#ifndef MSOP_DECODE_PEAK_MEMORY_H
#define MSOP_DECODE_PEAK_MEMORY_H

#include "../read/memory_info.h"

struct peak {
    int64_t bytes;
    int64_t at; /* when it is first reached */
};

/* The largest union of live address ranges, found in n log n time. */
struct peak peak_find(const struct allocation *allocations, size_t count);

#endif
