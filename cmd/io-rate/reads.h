/* Sums of the ranges that io-rate has chosen, which it calls reads. */
#ifndef IO_RATE_READS_H
#define IO_RATE_READS_H

#include "ranges/cover.h"
#include "ranges/threads.h"

struct flow {
    int64_t reads;         /* with a byte count or without */
    int64_t bytes, sum_ns; /* these and `cover` leave out the reads without */
    struct cover cover;
};

struct listed_read {
    uint32_t name;
    struct value pid, tid;
    int64_t ts_ns, dur_ns;
    int64_t bytes; /* -1 without a byte count */
};

/* Set `list_limit`, and leave the rest zero. */
struct reads {
    int64_t list_limit;
    struct flow all;
    struct intern names;
    struct flow *by_name;
    size_t name_capacity;
    struct listed_read *listed; /* the first `list_limit` */
    size_t listed_capacity;
    struct arena listed_text;
    int64_t odd_payloads; /* negative, fractional or huge, and so no byte counts */
    int64_t nested;       /* begun inside another read on the same thread */
    struct threads threads;
    struct cover *by_thread;
    size_t thread_capacity;
};

/* Ranges must come in stream order. */
void reads_add(struct reads *reads, const struct record *range);
void reads_free(struct reads *reads);

#endif
