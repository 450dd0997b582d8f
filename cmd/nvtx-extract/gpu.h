/*
 * GPU work, joined to the calls that launched it. A call and its work share a correlation id, which
 * each process counts on its own.
 */
#ifndef NVTX_EXTRACT_GPU_H
#define NVTX_EXTRACT_GPU_H

#include "capture.h"
#include "decode/join.h"
#include "ids.h"
#include "settings.h"
#include "stream/writer.h"
#include "string_ids.h"

struct gpu {
    const struct settings *settings;
    const struct capture *capture;
    struct database *database;
    struct strings strings;
    struct join join;        /* by correlation id, then process */
    struct sorter *events;   /* in stream order */
    struct intern threads;   /* that launched something */
    struct intmap devices;   /* that ran something */
    struct intmap processes; /* that ran something */
    struct intmap gpu_ids;   /* by process and CUDA device number */
    int64_t no_launch[KIND_GRAPH + 1], whole_graphs, backwards;
    struct buffer members;
};

void gpu_init(struct gpu *gpu, struct database *database, const struct capture *capture,
              const struct settings *settings);
int64_t gpu_estimate_rows(struct gpu *gpu);

/* Reads and joins everything. A task: `context` is the struct gpu. */
void gpu_read(void *context);

void gpu_write_notes(const struct gpu *gpu, struct writer *writer);

/* Writes an item of `events`. */
void gpu_write_event(struct gpu *gpu, const struct sorted_item *item, struct writer *writer);

void gpu_free(struct gpu *gpu);

#endif
