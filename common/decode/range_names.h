/* Range names, without the parts that differ from call to call and would give each its own row. */
#ifndef DECODE_RANGE_NAMES_H
#define DECODE_RANGE_NAMES_H

#include "base/buffer.h"

#define OPTION_RAW_NAMES(flag)                                                                     \
    OPTION_FLAG(0, "raw-names", flag, "keep per-call suffixes and addresses in names")

struct range_name {
    struct text name;
    struct text shape; /* from PyTorch's ", sizes = [...]"; empty without one */
};

/*
 * Drops PyTorch's ", seq = 3, op_id = 7" and the like from the end, and Python's " at 0x7f12ab"
 * from anywhere. The result lies in `raw` or in `scratch`.
 */
struct range_name range_name_clean(struct text raw, struct buffer *scratch);

#endif
