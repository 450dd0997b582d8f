/* Allocations of device memory, which nsys records with --cuda-memory-usage=true. */
#ifndef NVTX_EXTRACT_MEMORY_H
#define NVTX_EXTRACT_MEMORY_H

#include "decode/allocations.h"
#include "gpu.h"

#define USAGE_TABLE "CUDA_GPU_MEMORY_USAGE_EVENTS"

/* Set the first, and leave the rest zero. */
struct memory {
    struct gpu *gpu;
    struct allocations allocations;
    int64_t managed;
};

/* Adds them as counters, whose threads are the `gpu`'s. Both readers must have finished. */
void memory_read(struct memory *memory);

/* Writes a counter's pid, and its tid if the call that made the allocation was recorded. */
void memory_name_thread(const struct memory *memory, uint32_t thread, struct writer *writer);

void memory_describe(struct memory *memory, struct text payload, struct writer *writer);
void memory_write_notes(const struct memory *memory, struct writer *writer);

#endif
