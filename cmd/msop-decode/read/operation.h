/* What ran, where, and for how long: from frame 5 of any generation, or from OpBasicInfo.csv. */
#ifndef MSOP_DECODE_OPERATION_H
#define MSOP_DECODE_OPERATION_H

#include "launch.h"

enum op_field {
    OP_NAME,
    OP_SOC,
    OP_TYPE,
    OP_DURATION,
    OP_BLOCKS,
    OP_MIX_BLOCKS,
    OP_DEVICE,
    OP_PID,
    OP_CLOCK,
    OP_RATED,
    OP_FIELDS
};

struct operation {
    struct text fields[OP_FIELDS]; /* as stored; empty where unknown */
    bool is_known;                 /* if any of them is */
    bool is_mix, has_duration, has_clock, is_throttled;
    int64_t dur_ns; /* 0 without a duration */
    double clock_mhz, rated_mhz;
};

/* The replay that the operation and its block durations come from, or NULL. */
struct replay *operation_replay(struct launch *launch);

/* Takes NULL for a replay that is absent. */
struct operation operation_read(const struct replay *replay);

/* From the small CSV file alone if there is one, since a frame takes reading its whole file. */
struct operation operation_read_quickly(struct launch *launch);

/* "mix", "cube", "vector", a 950's kind of vector kernel such as "vector-simt", or NULL. */
const char *operation_kind(const struct operation *operation, const struct replay *replay);

/* The compiler names a kernel NAME_HASH_TILING, and a rebuild can change all but the NAME. */
struct text kernel_stem(struct text name);

#endif
