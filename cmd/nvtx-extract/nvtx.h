/* The table NVTX_EVENTS: ranges, marks, and the names of domains, categories and threads. */
#ifndef NVTX_EXTRACT_NVTX_H
#define NVTX_EXTRACT_NVTX_H

#include "decode/event_writer.h"
#include "decode/string_table.h"
#include "lanes.h"
#include "settings.h"
#include "unclosed.h"

struct nvtx {
    const struct settings *settings;
    const struct capture *capture;
    struct database *database;
    struct string_table strings;
    struct lanes lanes;
    struct event_writer *events; /* an event's thread is its lane, and its payload is JSON */
    struct unclosed unclosed;
    int64_t ranges, unclosed_count, backwards;
    struct buffer members, scratch;
};

void nvtx_init(struct nvtx *nvtx, struct database *database, const struct capture *capture,
               const struct settings *settings, struct event_writer *events);
int64_t nvtx_estimate_rows(struct nvtx *nvtx);
void nvtx_read(struct nvtx *nvtx);
void nvtx_write_notes(const struct nvtx *nvtx, struct writer *writer);

void nvtx_free(struct nvtx *nvtx);

#endif
