/*
 * The records `profile`, `device`, `process`, `thread` and `domain`. An export lists everything on
 * the machine, so only what the events refer to is written.
 */
#ifndef NVTX_EXTRACT_METADATA_H
#define NVTX_EXTRACT_METADATA_H

#include "gpu.h"
#include "nvtx.h"

/* Both must have been read. `export` goes in the profile record, unless it is NULL. */
void metadata_write(struct nvtx *nvtx, const struct gpu *gpu, const char *export,
                    struct writer *writer);

#endif
