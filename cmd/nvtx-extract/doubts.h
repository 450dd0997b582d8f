/*
 * Ranges that may never have been closed. Exports show that in four ways:
 *
 *   - no end at all;
 *   - the capture's length as the end;
 *   - the stop on the recorder's own clock as the end, which can be days too late;
 *   - for a pushed range, both times on that clock, the end being some thread's last NVTX call.
 *
 * Mending them takes knowledge of the whole table, so they are held until it has been read.
 */
#ifndef NVTX_EXTRACT_DOUBTS_H
#define NVTX_EXTRACT_DOUBTS_H

#include "base/intmap.h"
#include "capture.h"

struct interval {
    int64_t start, end;
    uint32_t lane;
    bool has_end, is_pushed;
};

struct doubts {
    const struct capture *capture;
    struct spool held;
    int64_t *last_by_lane, last; /* the latest sound times */
    size_t lane_capacity;
    struct intmap last_calls; /* times at which a thread may have made its last NVTX call */
};

void doubts_init(struct doubts *doubts, const struct capture *capture, size_t memory);
void doubts_free(struct doubts *doubts);

/* Every range must be offered. True if it is in doubt, and has been kept along with `members`. */
bool doubts_hold(struct doubts *doubts, const struct interval *range, struct text members);
void doubts_note_activity(struct doubts *doubts, uint32_t lane, int64_t time);

/* Give back what was held. */
void doubts_rewind(struct doubts *doubts);
bool doubts_next(struct doubts *doubts, struct interval *range, struct text *members);

/* Corrects an unclosed range; or returns false, for one that turns out to be sound. */
bool doubts_mend(const struct doubts *doubts, struct interval *range);

#endif
