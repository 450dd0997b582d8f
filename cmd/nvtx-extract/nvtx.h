/* The table NVTX_EVENTS: ranges and marks, and the rows that name domains, categories and threads.
 */
#ifndef NVTX_EXTRACT_NVTX_H
#define NVTX_EXTRACT_NVTX_H

#include "doubts.h"
#include "lanes.h"
#include "settings.h"
#include "stream/writer.h"
#include "string_ids.h"

struct nvtx {
    const struct settings *settings;
    const struct capture *capture;
    struct database *database;
    struct strings strings;
    struct lanes lanes;
    struct sorter *events; /* in stream order */
    struct doubts doubts;
    int64_t ranges, unclosed, backwards;
    struct buffer members, scratch;
};

void nvtx_init(struct nvtx *nvtx, struct database *database, const struct capture *capture,
               const struct settings *settings);
int64_t nvtx_estimate_rows(struct nvtx *nvtx);

/* Reads the whole table. A task: `context` is the struct nvtx. */
void nvtx_read(void *context);

void nvtx_write_notes(const struct nvtx *nvtx, struct writer *writer);

/* Writes an item of `events`. */
void nvtx_write_event(const struct nvtx *nvtx, const struct sorted_item *item,
                      struct writer *writer);

void nvtx_free(struct nvtx *nvtx);

#endif
