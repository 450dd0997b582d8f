/* Frame 13: for each memory and pipe, the speed achieved against the speed possible. */
#ifndef MSOP_DECODE_ROOFLINE_H
#define MSOP_DECODE_ROOFLINE_H

#include "launch.h"

struct roofline_point {
    const struct json *chart, *name, *mix; /* strings, or NULL */
    double x, y, bandwidth, compute_roof;
    double knee, roof, ratio; /* NAN where there is none */
};

/* It lasts until the launch forgets its trees. */
struct roofline {
    const struct replay *replay;
    const struct json *verdict; /* a string with something in it, or NULL */
    struct roofline_point *points;
    size_t count, capacity;
    int64_t charts, odd;
};

/* From the replay with the most points. The caller frees `points`. */
struct roofline roofline_read(struct launch *launch);

static inline bool roofline_is_compute_bound(const struct roofline_point *point)
{
    return point->x > point->knee;
}

#endif
