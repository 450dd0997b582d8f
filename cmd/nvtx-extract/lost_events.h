/* Notes for the events that the recorder, in its diagnostics, says it may have lost. */
#ifndef NVTX_EXTRACT_LOST_EVENTS_H
#define NVTX_EXTRACT_LOST_EVENTS_H

#include "nvtx.h"

/* `active` holds the processes with GPU work. Those with NVTX events are added to it. */
void lost_events_write_notes(const struct nvtx *nvtx, struct intmap *active, struct writer *writer);

#endif
