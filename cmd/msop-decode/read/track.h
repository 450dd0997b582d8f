/*
 * One timeline, from one trace or from a file for each core. Its events are read into a sorter;
 * taking them out in order both writes them and measures its lanes, and then the tables can follow.
 */
#ifndef MSOP_DECODE_TRACK_H
#define MSOP_DECODE_TRACK_H

#include "io/sorter.h"
#include "ranges/cover.h"
#include "settings.h"
#include "trace/clock.h"
#include "trace/lanes.h"

/* What the sorter holds. Its time is in the key, and its own members follow it, as JSON. */
struct track_event {
    int64_t to_ns; /* a flow's */
    uint32_t lane, to_lane;
    uint8_t kind;
    uint8_t role; /* an enum slice_role */
};

struct lane_use {
    int64_t slices, kept; /* how many it has, and how many of those are to be written */
    int64_t credit;       /* spreads the kept ones evenly */
    struct cover all, busy, waiting;
};

struct track {
    const struct settings *settings;
    const char *name; /* of its page, which is the events' `track` */

    struct sorter *events;
    struct lanes lanes;
    struct lane_use *uses; /* one for each lane */
    size_t use_capacity;
    struct extent extent;
    struct cover slices; /* of all lanes */
    int64_t counts[KIND_UNKNOWN + 1], defects[DEFECTS];
    bool has_instructions;
};

/* A clock that began long before the run, such as Unix time, is set to 0 at the first event. */
static inline int64_t track_origin(const struct track *track)
{
    const int64_t week_ns = INT64_C(7) * 24 * 3600 * 1000000000;
    int64_t first_ns = track->extent.first_ns;

    return first_ns < 0 || first_ns > week_ns ? first_ns : 0;
}

/* The name that the trace gives a lane, or else its id. */
static inline struct text track_pipe(const struct track *track, uint32_t lane)
{
    struct text name = track->lanes.threads[lane].name;

    return name.size ? name : lanes_tid(&track->lanes, lane);
}

static inline struct text track_core(const struct track *track, uint32_t lane)
{
    struct text name = lanes_process(&track->lanes, lane)->name;

    return name.size ? name : lanes_pid(&track->lanes, lane);
}

/*
 * Adds a whole trace. `core` is NULL unless it is the simulator's file for that one core. Returns
 * false if the trace is cut short, which is fatal without --partial.
 */
bool track_read(struct track *track, struct scanner *scanner, const char *core);

void track_free(struct track *track);

#endif
