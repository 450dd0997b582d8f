/* The replays that measured a launch's code, and what stands out in them. */
#ifndef MSOP_DECODE_RUNS_H
#define MSOP_DECODE_RUNS_H

#include "fusion.h"

/* It points into itself, and so must not be copied. */
struct runs {
    struct code listed;         /* for the source page; with samples, if the fusion was accepted */
    const struct code *sampled; /* for the stalls; it may be `listed` */
    struct fusion fusion;

    struct samples stalls; /* the kernel's: from its instructions, else `stored` */
    struct samples stored; /* frame type 15 */
    bool stalls_are_stored;
    int64_t stored_oddities;

    struct code other;
    struct reasons reasons;
};

void runs_read(struct runs *runs, struct launch *launch);
void runs_free(struct runs *runs);

/* What a listing is ranked by. */
enum heat { HEAT_SAMPLES, HEAT_CYCLES, HEAT_EXECUTED, HEAT_STALLS, HEAT_NONE };

/* The most telling of the first three that it has. */
enum heat listing_heat(const struct listing *listing);
double site_heat(const struct site *site, enum heat heat);

/* The share of the kernel's, or 0 if that is unknown. `total` is its instructions' heat. */
double site_heat_share(const struct site *site, enum heat heat, double total);
double listing_total_heat(const struct listing *listing, enum heat heat);

struct ranking {
    struct ranked {
        const struct site *site;
        double heat;
    } * items; /* the caller frees them */
    size_t count;
};

/* The sites with any heat, hottest first. For lines see hot_lines.h. */
struct ranking listing_rank(const struct listing *listing, enum heat heat);

#endif
