/* Frame 12: how much work each sub-core did. */
#ifndef MSOP_DECODE_OCCUPANCY_H
#define MSOP_DECODE_OCCUPANCY_H

#include "hardware_names.h"
#include "launch.h"

enum metric { CYCLES, BYTES, HIT_RATE, SIMT_INSTRUCTIONS, METRICS };

struct subcore {
    int64_t block, number;
    int64_t core, place;              /* where it is drawn: a core, and a number within it */
    enum core_kind unit;              /* cube or vector */
    double values[METRICS], simt_ipc; /* NAN where not measured */
};

struct occupancy {
    const struct replay *replay;
    struct subcore *subcores, *end; /* by block, unit and number; the caller frees them */
    size_t count, capacity;
    int64_t skipped;
};

struct occupancy occupancy_read(struct launch *launch);

#endif
