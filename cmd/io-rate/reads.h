/* Sums of the ranges that io-rate has chosen, which it calls reads. */
#ifndef IO_RATE_READS_H
#define IO_RATE_READS_H

#include "ranges/cover.h"
#include "repeated_bytes.h"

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

/* Set `list_limit` and `takes_requests`, and leave the rest zero. */
struct reads {
    int64_t list_limit;
    bool takes_requests;
    struct flow all;
    struct intern names;
    struct flow *by_name;
    size_t name_capacity;
    struct listed_read *listed; /* the first `list_limit` */
    size_t listed_capacity;
    struct arena listed_text;
    int64_t odd_payloads; /* negative, fractional or huge, and so no byte counts */
    int64_t parts;        /* reads inside another, which `all` does not count again */
    int64_t requests, unsized_requests;
    struct repeats repeats;
};

/* Every chosen read, the parts of others included. */
static inline int64_t reads_count(const struct reads *reads)
{
    return reads->all.reads + reads->parts;
}

/* Ranges must come in stream order. */
void reads_add(struct reads *reads, const struct record *range);
void reads_add_request(struct reads *reads, const struct record *range);
void reads_free(struct reads *reads);

#endif
