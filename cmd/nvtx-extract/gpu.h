/*
 * GPU work, joined to the calls that launched it. A call and its work share a correlation id, which
 * each process counts on its own.
 */
#ifndef NVTX_EXTRACT_GPU_H
#define NVTX_EXTRACT_GPU_H

#include "capture.h"
#include "decode/event_writer.h"
#include "decode/string_table.h"
#include "ids.h"
#include "settings.h"

/* Set the first three, and leave the rest zero. */
struct gpu {
    _Alignas(CACHE_LINE) const
        struct capture *capture; /* apart from what the other thread writes */
    struct database *database;
    struct event_writer *events; /* the key of a launch is its correlation id, then its process */
    struct string_table strings;
    struct intern threads;   /* that called the runtime */
    struct intmap devices;   /* that ran something */
    struct intmap processes; /* that ran something */
    struct intmap gpu_ids;   /* by process and CUDA device number */
    uint64_t *thread_gpus;   /* by thread: a bit for each GPU that it launched kernels on */
    int64_t whole_graphs, backwards;
    struct buffer members;
};

int64_t gpu_estimate_rows(struct gpu *gpu);

/* Comes before the functions below. */
void gpu_prepare(struct gpu *gpu);

/* The machine's number for the GPU of a row, which must have one. */
int32_t gpu_device_of(const struct gpu *gpu, const struct sql_row *row, size_t device_column,
                      size_t process_column);

void gpu_read_work(struct gpu *gpu);

/* Joins all work to its launches. */
void gpu_join(struct gpu *gpu);

/* The number of GPUs that a thread launched kernels on; 0 if the profile has only one. */
int gpu_count_of_thread(const struct gpu *gpu, uint32_t thread);

/* From a kernel's payload; "" if it has none. */
struct text gpu_kernel_name(struct gpu *gpu, struct text payload);

void gpu_write_notes(const struct gpu *gpu, struct writer *writer);

/* Writes the members of GPU work that follow its launch. */
void gpu_describe(struct gpu *gpu, struct text payload, struct writer *writer);

void gpu_free(struct gpu *gpu);

#endif
