/* What ran, where, and for how long: from frame 5 of any generation, or from OpBasicInfo.csv. */
#ifndef MSOP_DECODE_OPERATION_H
#define MSOP_DECODE_OPERATION_H

#include "activity.h"
#include "section.h"

/* Where several replays have the same figures, this is the order of preference. */
#define DETAILS_BLOCKS "raw_data roofline memory_detail details *"

struct clock_rate {
    double current_mhz, rated_mhz;
    bool is_throttled;
};

/* The replay that the table `op` and the block durations come from, or NULL. */
struct replay *operation_replay(struct launch *launch);

/* These take NULL for a replay that is absent. */
bool operation_is_known(struct launch *launch, const struct replay *replay);
bool operation_is_mix(struct launch *launch, const struct replay *replay);
bool operation_duration(struct launch *launch, const struct replay *replay, int64_t *nanos);
bool operation_clock(struct launch *launch, const struct replay *replay, struct clock_rate *clock);

/* Writes the table `op`, for an operation that is known. */
void operation_write(const struct section *section, const struct replay *replay,
                     const struct activity *activity);

#endif
