/* Notes for the events that the recorder, in its diagnostics, says it may have lost. */
#ifndef NVTX_EXTRACT_LOST_EVENTS_H
#define NVTX_EXTRACT_LOST_EVENTS_H

#include "gpu.h"
#include "nvtx.h"

/* Both must have been read. */
void lost_events_write_notes(const struct nvtx *nvtx, const struct gpu *gpu, struct writer *writer);

#endif
