/*
 * The records `profile` and `device`. A trace's other members can hold host names and secrets, so
 * only those named here are read at all.
 */
#ifndef TRACE_DECODE_METADATA_H
#define TRACE_DECODE_METADATA_H

#include "devices.h"
#include "trace/scanner.h"

enum vendor { VENDOR_UNKNOWN, VENDOR_NVIDIA, VENDOR_AMD, VENDOR_ASCEND };

enum member {
    BASE_TIME,
    DEVICES,
    DISTRIBUTED,
    CUPTI,
    CUDA_RUNTIME,
    CUDA_DRIVER,
    ROCTRACER,
    ROCPROFILER,
    HIP_RUNTIME,
    HIP_DRIVER,
    MEMBERS
};

/* All zero to begin with. */
struct metadata {
    struct buffer members[MEMBERS]; /* as written; empty if absent */

    /* What the events show. */
    bool is_pytorch, is_xla, is_tpu, has_frames, has_shapes, has_memory, joins_ranks;
    enum vendor vendor;
    struct intern skipped;   /* the sorts of event that were left out... */
    int64_t *skipped_counts; /* ...and how many of each */
    size_t skipped_capacity;
    uint32_t latest_skipped;
};

/* After TRACE_MEMBER. */
void metadata_take(struct metadata *metadata, struct scanner *scanner);

/* The count of the skipped events of a sort. It is valid until the next call. */
int64_t *metadata_skipped(struct metadata *metadata, struct text sort);

static inline void metadata_count_skipped(struct metadata *metadata, struct text sort)
{
    ++*metadata_skipped(metadata, sort);
}

enum vendor metadata_vendor(const struct metadata *metadata);

/* The world size, if the trace says that the job has one process group; or else 0. */
int64_t metadata_only_group_size(const struct metadata *metadata);

/* `first_ns` is the origin, on the events' clock. */
void metadata_write(const struct metadata *metadata, const struct devices *devices,
                    int64_t first_ns, int64_t dur_ns, struct writer *writer);

void metadata_free(struct metadata *metadata);

#endif
