/* What the verdict rests on, gathered from the rows of other filters' tables as they pass. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "stream/record.h"

enum { LEADERS = 3 };

struct entry {
    struct buffer name, domain; /* only a ranked range has a domain */
    int64_t ns, count;
};

/* The largest rows of a table, in order, and the total of all. */
struct ranking {
    struct entry leaders[LEADERS];
    size_t count;
    int64_t total_ns;
};

/* Sums over devices. */
struct gpus {
    int64_t count, span_ns, busy_ns, idle_ns, host_ns, kernel_busy_ns, collective_ns, exposed_ns;
    int64_t first_kernel_ns;      /* the least */
    double least_busy, most_busy; /* shares of the span */
    struct load {
        int64_t device, compute_ns;
    } lightest, heaviest;
};

struct cause {
    int64_t gaps, idle_ns, stall_ns, longest_ns;
};

/* All zero to begin with. */
struct facts {
    bool has_gpu_table, python_frames;
    bool launches_work;             /* by the table `ranges` */
    struct gpus computing, copying; /* the devices that ran a kernel, and the others */
    struct cause late, queued, unlaunched;
    struct ranking idle_ranges, classes, kernels, copies, host_ranges;
    struct entry holders[2]; /* the narrowest ranges under which most of the idle time lies */
    struct entry lead_in;    /* the range that holds the wait for the first work */
    struct entry lead_out;   /* and the time after the last; of several devices, the least */
    int64_t unranged_ns;     /* idle time under no range */
    int64_t recording_ns;
    int64_t dropped_ns;   /* GPU work that a selection left out from between the rest */
    bool idle_is_unknown; /* since that work looks like idle time */
    double *step_ns;      /* busy and idle time together */
    size_t step_count, step_capacity;
    int64_t longest_step, longest_step_ns;
    struct buffer scratch;
};

void facts_add(struct facts *facts, const struct record *record);

/* Call it after the last record. Where idle time is unknown, only the busy time remains. */
void facts_settle(struct facts *facts);

void facts_free(struct facts *facts);

/* The range that best explains the idle time; its `ns` is 0 if none holds most of it. */
const struct entry *facts_holder(const struct facts *facts);

/* A device that only copies is idle by nature, so it counts only where there is no other. */
static inline const struct gpus *facts_gpus(const struct facts *facts)
{
    return facts->computing.count ? &facts->computing : &facts->copying;
}

/* Whether any table but `gpu` tells of GPU work. */
static inline bool facts_show_work(const struct facts *facts)
{
    return facts->classes.count || facts->kernels.count || facts->copies.count ||
           facts->launches_work;
}

static inline double share_of(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

#endif
