/* What limits a run: the largest part of its GPUs' span. */
#ifndef LIMIT_H
#define LIMIT_H

#include "evidence.h"

enum limit {
    LIMIT_KERNELS,
    LIMIT_COMMUNICATION,
    LIMIT_COPIES,
    LIMIT_LAUNCHES,   /* the host is late, in many short gaps */
    LIMIT_HOST,       /* the host is late, in stalls */
    LIMIT_QUEUE,      /* work is launched, and does not start */
    LIMIT_UNRECORDED, /* idle, before work whose launch is unknown */
    LIMIT_NO_GPU,
    LIMIT_COUNT
};

/* The word for scripts, in the column `limit`. */
extern const char *const limit_names[LIMIT_COUNT];

struct part {
    enum limit limit;
    int64_t ns;
};

/* The two largest parts. */
struct diagnosis {
    struct part first, second;
};

struct diagnosis limit_diagnose(const struct facts *facts);

#endif
