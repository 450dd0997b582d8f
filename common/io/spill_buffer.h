/*
 * Bytes that are appended, and found again by their offset. They stay in memory up to a budget, and
 * beyond it go to an unlinked temporary file. Set `memory`, and leave the rest zero.
 */
#ifndef IO_SPILL_BUFFER_H
#define IO_SPILL_BUFFER_H

#include "base/buffer.h"

struct spill_buffer {
    size_t memory;
    struct buffer newest; /* what follows the file */
    int fd;
    size_t file_size;
    struct buffer window; /* the part of the file that was read last */
    size_t window_offset;
    void *mapping;
};

static inline size_t spill_buffer_size(const struct spill_buffer *spill)
{
    return spill->file_size + spill->newest.size;
}

/* Returns its offset. */
size_t spill_buffer_put(struct spill_buffer *spill, struct text text);

/* Bytes from within one text that was put. Valid until the next call. Quickest in order. */
struct text spill_buffer_get(struct spill_buffer *spill, size_t offset, size_t size);

/* Ends the putting. All the bytes, until spill_buffer_free(); in a file, only those read take
 * memory. */
const char *spill_buffer_map(struct spill_buffer *spill);

void spill_buffer_free(struct spill_buffer *spill);

#endif
