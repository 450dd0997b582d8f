/* The stall cells of PC sampling. `Active` is counted among a cell's samples, and is no stall. */
#ifndef MSOP_DECODE_STALL_SAMPLES_H
#define MSOP_DECODE_STALL_SAMPLES_H

#include "base/intern.h"
#include "json/json.h"

/* A reason is an id in a set of names. Those beyond the limit are counted under `Others`. */
enum { REASON_ACTIVE, REASON_OTHERS, REASON_LIMIT = 32 };

struct samples {
    int64_t of[REASON_LIMIT];
    int64_t total, stalls;
    double share; /* of the kernel's samples of this kind, as stored; 0 if it is not */
};

static inline struct text reason_name(const struct intern *reasons, size_t reason)
{
    return intern_text(reasons, (uint32_t)reason);
}

/* Each adds to zeroed samples, and returns how many values it could not read. */
int64_t samples_read_counts(struct samples *samples, struct intern *reasons,
                            const struct json *counts);
int64_t samples_read_cell(struct samples *samples, struct intern *reasons, const struct json *cell);

void samples_add(struct samples *sum, const struct samples *samples);

/* The commonest reason for a stall. There must be one. */
size_t samples_main_reason(const struct samples *samples);

static inline int64_t samples_total(const struct samples *samples)
{
    return samples ? samples->total : 0;
}

#endif
