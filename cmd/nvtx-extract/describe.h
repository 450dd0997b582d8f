/*
 * The records that name GPUs, processes, threads and domains. An export lists everything on the
 * machine, so only what the events refer to is written.
 */
#ifndef NVTX_EXTRACT_DESCRIBE_H
#define NVTX_EXTRACT_DESCRIBE_H

#include "gpu.h"
#include "nvtx.h"

/* Both must have been read. */
void describe_participants(struct nvtx *nvtx, const struct gpu *gpu, struct writer *writer);

#endif
