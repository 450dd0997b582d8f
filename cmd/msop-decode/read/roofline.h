/* Frame 13: for each memory and pipe, the speed achieved against the speed possible. */
#ifndef MSOP_DECODE_ROOFLINE_H
#define MSOP_DECODE_ROOFLINE_H

#include "launch.h"

struct roofline_point {
    struct text chart, name, mix;
    double x, y, bandwidth, compute_roof;
    double knee, roof, ratio; /* NAN where there is none */
};

struct roofline {
    const struct replay *replay;
    struct text verdict; /* the profiler's own, if any */
    struct roofline_point *points;
    const struct roofline_point *best; /* the nearest to its roof, or NULL */
    size_t count, capacity;
    int64_t charts, skipped;
};

/* From the replay with the most points. The caller frees `points`. */
struct roofline roofline_read(struct launch *launch);

static inline bool roofline_is_compute_bound(const struct roofline_point *point)
{
    return point->x > point->knee;
}

#endif
