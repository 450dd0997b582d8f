/*
 * Writes a workload as the Chrome trace of PyTorch's profiler. Like a real one it is not in order
 * of time, but in sections: operators, then Python frames, then API calls and GPU work.
 */
#ifndef GEN_KINETO_H
#define GEN_KINETO_H

#include "io/output.h"
#include "io/spool.h"
#include "workload.h"

struct kineto {
    struct output output; /* the first section goes straight here */
    struct spool frames, activities;
    struct buffer event;
    const struct scenario *scenario;
    const struct dialect *dialect;
    int64_t frame_id, last_ns;
};

void kineto_open(struct kineto *file, const struct workload *run, const char *path);

/* Recasts what the format cannot say: a domain of the program's own, and a graph as a whole. */
void kineto_adapt_step(struct workload *run);

void kineto_add_step(struct kineto *file, const struct workload *run);
void kineto_close(struct kineto *file);

#endif
