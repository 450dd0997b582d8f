/* Which instructions belong to which lines. Inlining gives an instruction several. */
#ifndef MSOP_DECODE_LINE_LINKS_H
#define MSOP_DECODE_LINE_LINKS_H

#include "code.h"

struct link {
    const struct site *line; /* the instruction itself, if it names a line that is not mapped */
    const struct site *instruction;
    bool by_range, is_exact;
    uint64_t range_size; /* of the range that holds the instruction */
};

struct links {
    struct link *items; /* by file, line and instruction */
    size_t count, capacity;
};

/* The caller frees the items. */
struct links links_find(const struct code *code);

#endif
