/*
 * A trace can join several ranks, each a process that calls the runtime. This collects, as the
 * trace is read, what rank_assignment.h needs to tell them apart.
 */
#ifndef TRACE_DECODE_RANKS_H
#define TRACE_DECODE_RANKS_H

#include "trace/lanes.h"
#include "trace/scanner.h"

/* From the first to the last of some events, in bytes of the file. All zero is empty. */
struct byte_range {
    int64_t first, last;
};

struct host_process {
    struct byte_range spans;
    bool is_rank;
    int64_t launches; /* of kernels and graphs */
};

/* All zero to begin with. */
struct ranks {
    struct host_process *hosts; /* by the id of the pid in the trace's lanes */
    size_t host_capacity;
    size_t count; /* of the hosts that are ranks */

    struct intern gpu_pids; /* the pids of GPU work, which stand for devices */
    int64_t *pid_offsets;   /* for each, how far it is from the number of its device */
    size_t gpu_capacity;
    struct byte_range work;

    int64_t latest_ns;
    bool is_unsorted; /* the events are not in order of time */
};

/* Each takes the scanner's event. `pid` is an id of the trace's lanes. */
void ranks_add_operator(struct ranks *ranks, const struct scanner *scanner, uint32_t pid,
                        int64_t start);
void ranks_add_call(struct ranks *ranks, const struct scanner *scanner, uint32_t pid, int64_t start,
                    bool is_launch);

/* Returns the id of the work's pid among `gpu_pids`. */
uint32_t ranks_add_work(struct ranks *ranks, const struct scanner *scanner, int64_t start);

void ranks_free(struct ranks *ranks);

/* A pid as a merging tool rewrites it: "[TP01] 4242" is 4242 with the label "[TP01] ". */
struct split_pid {
    struct text label;
    int64_t number; /* or -1 */
};

struct split_pid ranks_split_pid(struct text pid);

#endif
