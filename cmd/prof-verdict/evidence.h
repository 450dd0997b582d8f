/* What the verdict rests on, gathered from the rows of other filters' tables as they pass. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "base/intern.h"
#include "table/links.h"

enum { LEADERS = 3 };

struct entry {
    struct buffer name, domain; /* only a ranked range has a domain */
    int64_t ns, count;
};

/* The largest rows of a table, in order, and the total of all. */
struct ranking {
    struct entry leaders[LEADERS];
    size_t count;
    int64_t total_ns, rows;
};

/* Sums over devices. */
struct gpus {
    int64_t count, span_ns, busy_ns, idle_ns, host_ns, kernel_busy_ns, collective_ns, exposed_ns;
    int64_t before_ns;            /* the least */
    double least_busy, most_busy; /* shares of the span */
    struct load {
        int64_t device, compute_ns;
    } lightest, heaviest;
};

enum {
    PIECE_KERNEL,
    PIECE_COLLECTIVE,
    PIECE_COPY,
    PIECE_HOST,
    PIECE_QUEUE,
    PIECE_UNRECORDED,
    PIECE_COUNT
};

/* The critical path. Times are those of the typical step, unless they say otherwise. */
struct path_facts {
    bool is_found;
    int64_t step_ns, steps, inferred_ns, stall_ns, unranged_ns, launches;
    int64_t host_ns, launch_ns, queue_ns, kernel_ns, collective_ns, copy_ns, unrecorded_ns;
    int64_t all_kernel_ns; /* of the whole run */
    int64_t backlog_ns, processes, work, replayed, unlaunched, lost, captured, corrupt; /* in all */
    bool has_waits, is_capture;
    struct place pieces[PIECE_COUNT]; /* the longest of each cause, where known */
    struct ranking classes, kernels, copies, ranges;
    struct ranking unjudged_ranges, odd_steps, lost_steps, capturing_steps, waits; /* in all */
};

/* A row of the table `what_if`. */
struct gain {
    struct buffer target, class, name;
    int64_t ns;
};

enum { GAIN_LIMIT = 32 };

/* All zero to begin with. */
struct facts {
    bool is_xla, has_unknown_lanes;
    bool has_gpu_table, python_frames, has_inferred_steps, is_selection;
    bool launches_work;             /* by the table `ranges` */
    struct gpus computing, copying; /* the devices that ran a kernel, and the others */
    int64_t late_ns, late_stall_ns, queued_ns, unlaunched_ns; /* idle time, by cause */
    struct ranking classes, kernels, copies, host_ranges;
    struct path_facts path;
    struct gain gains[GAIN_LIMIT]; /* the largest first */
    size_t gain_count;
    int64_t recording_ns;
    int64_t first_step_ns; /* where it begins, if there are steps */
    int64_t step_count;
    struct step_span {
        int64_t number, ts_ns, dur_ns;
    } * step_spans;
    size_t span_count, span_capacity;
    struct intern phases;
    int64_t dropped_ns;   /* what a selection left out from between the rest */
    bool idle_is_unknown; /* since that looks like idle time */
    struct buffer scratch;
};

void facts_add(struct facts *facts, const struct record *record);

/* Call it after the last record. Where idle time is unknown, only the busy time remains. */
void facts_settle(struct facts *facts);

void facts_free(struct facts *facts);

static inline bool gain_is(const struct gain *gain, const char *target)
{
    return text_is(buffer_text(&gain->target), target);
}

/* The largest gain with this target, or -1. */
int64_t facts_gain_ns(const struct facts *facts, const char *target);

/* The stretch of time of the step with this number, if it is known. */
struct place facts_place_of_step(const struct facts *facts, int64_t number);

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

static inline bool facts_host_matters(const struct facts *facts)
{
    return share_of(facts->path.host_ns, facts->path.step_ns) >= 0.1;
}

/* Whether enough of the host's part of the path is in no range to say so. */
static inline bool facts_host_is_unranged(const struct facts *facts)
{
    return share_of(facts->path.unranged_ns, facts->path.host_ns) >= 0.25;
}

#endif
