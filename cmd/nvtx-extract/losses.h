/* Notes for the events that the recorder, in its diagnostics, says it may have lost. */
#ifndef NVTX_EXTRACT_LOSSES_H
#define NVTX_EXTRACT_LOSSES_H

#include "gpu.h"
#include "nvtx.h"

/* Both must have been read. */
void losses_write_notes(const struct nvtx *nvtx, const struct gpu *gpu, struct writer *writer);

#endif
