/* The table NVTX_EVENTS: ranges, marks, and the names of domains, categories and threads. */
#ifndef NVTX_EXTRACT_NVTX_H
#define NVTX_EXTRACT_NVTX_H

#include "decode/event_writer.h"
#include "decode/range_labels.h"
#include "decode/string_table.h"
#include "lanes.h"
#include "nccl.h"
#include "settings.h"
#include "unclosed.h"

#define NVTX_TABLE "NVTX_EVENTS"

/* Set the first three, and leave the rest zero. */
struct nvtx {
    _Alignas(CACHE_LINE) const struct capture *capture;
    struct database *database;
    struct event_writer *events; /* an event's thread is its lane, and its payload has a label */
    struct string_table strings;
    struct lanes lanes;
    struct range_labels labels;
    struct unclosed unclosed;
    struct nccl nccl;
    bool reads_nccl; /* false only if no kernel can be NCCL's */
    int64_t ranges, unclosed_count, backwards;
    struct buffer members, scratch;
};

void nvtx_read(struct nvtx *nvtx);

void nvtx_write_notes(const struct nvtx *nvtx, struct writer *writer);

void nvtx_free(struct nvtx *nvtx);

#endif
