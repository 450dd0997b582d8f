/* When each GPU and each step was busy and idle. */
#ifndef ACTIVITY_H
#define ACTIVITY_H

#include "host_ranges.h"
#include "kernels/busy.h"

/* A gap this long is a stall: far more than it takes to prepare and launch one kernel. */
enum { STALL_NS = 1000 * 1000 };

/* What both a device and a step are given. */
struct usage {
    int64_t busy_ns, idle_ns;
    int64_t host_ns;    /* the part of idle_ns with CAUSE_HOST */
    int64_t exposed_ns; /* a collective ran, and no other kernel */
    int64_t latency_ns; /* the median, of `cold_launches` */
    int64_t cold_launches;
};

struct device {
    enum json_type id_type;
    struct usage usage;
    struct cover busy[BUSY_SORTS];
    int64_t launches, wait_ns; /* the sum of their times from launch to start */

    int64_t now;
    uint32_t thread;          /* which launched the latest work; before the sweep, the first */
    uint32_t collective_step; /* of the collective that ends last */
};

struct step {
    uint32_t process; /* in `pids` */
    int64_t number;
    struct usage usage;
};

struct cause_total {
    int64_t gaps, idle_ns, longest_ns, stall_ns;
};

struct activity {
    struct busy_sweep sweep;
    struct device *devices;
    size_t device_capacity;

    struct intern pids;     /* of processes with steps, each in the scope of its JSON type */
    struct intern step_ids; /* a step's number, in the scope of its process */
    struct model_memo known_pids;
    uint32_t latest_step;
    struct step *steps;
    size_t step_capacity;

    struct cause_total causes[CAUSE_COUNT];
    bool has_classes;
    int64_t untimed; /* work without a start, which is left out */
    int64_t early;   /* work that starts before its launch */

    size_t memory;
};

void activity_init(struct activity *activity, size_t memory);

/* `thread` is NO_THREAD for work without a launch. */
void activity_add(struct activity *activity, const struct record *work, uint32_t thread);

/* Completes the figures, and those of `host`, which is given each gap. */
void activity_sweep(struct activity *activity, struct host *host);

void activity_free(struct activity *activity);

#endif
