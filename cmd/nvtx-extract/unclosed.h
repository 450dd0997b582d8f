/*
 * Ranges that may never have been closed. Exports show that in four ways:
 *
 *   - no end at all;
 *   - the capture's length as the end;
 *   - the stop on the recorder's own clock as the end, which can be days too late;
 *   - for a pushed range, both times on that clock, the end being some thread's last NVTX call.
 *
 * Their true ends depend on the whole table, so they are held until it has been read.
 */
#ifndef NVTX_EXTRACT_UNCLOSED_H
#define NVTX_EXTRACT_UNCLOSED_H

#include "base/intmap.h"
#include "capture.h"

struct interval {
    int64_t start, end;
    uint32_t lane;
    bool has_end, is_pushed;
};

struct unclosed {
    const struct capture *capture;
    struct spool held;           /* each a `struct interval`, and then its members */
    int64_t *last_by_lane, last; /* the latest times that can be trusted */
    size_t lane_capacity;
    struct intmap last_calls; /* times at which a thread may have made its last NVTX call */
};

void unclosed_init(struct unclosed *unclosed, const struct capture *capture, size_t memory);
void unclosed_free(struct unclosed *unclosed);

/* Every range must be offered. True if it may be unclosed; it is then held, with its `members`. */
bool unclosed_hold(struct unclosed *unclosed, const struct interval *range, struct text members);
void unclosed_note_activity(struct unclosed *unclosed, uint32_t lane, int64_t time);

/* Starts the replay of `held`. */
void unclosed_rewind(struct unclosed *unclosed);

/* Corrects an unclosed range; or returns false, for one that turns out to be sound. */
bool unclosed_mend(const struct unclosed *unclosed, struct interval *range);

#endif
