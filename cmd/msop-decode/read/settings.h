/* What the command line asks of the decoding. */
#ifndef MSOP_DECODE_SETTINGS_H
#define MSOP_DECODE_SETTINGS_H

#include "cli/list.h"

enum policy { POLICY_AUTO, POLICY_OMIT, POLICY_EXPLAIN };

struct settings {
    unsigned features; /* a bit for each enum feature */
    bool features_were_named;
    int policy;
    struct list memory_info;
    int64_t max_trace_events, max_raw_rows; /* 0 for no limit */
    int64_t memory;
    bool partial, no_events;
};

#endif
