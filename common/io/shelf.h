/*
 * Bytes that are appended, and found again by their offset. They stay in memory up to a budget, and
 * beyond it go to an unlinked temporary file. Set `memory`, and leave the rest zero.
 */
#ifndef IO_SHELF_H
#define IO_SHELF_H

#include "base/buffer.h"

struct shelf {
    size_t memory;
    struct buffer newest; /* what follows the file */
    int fd;
    size_t file_size;
    struct buffer window; /* the part of the file that was read last */
    size_t window_offset;
    void *mapping;
};

static inline size_t shelf_size(const struct shelf *shelf)
{
    return shelf->file_size + shelf->newest.size;
}

/* Returns its offset. */
size_t shelf_put(struct shelf *shelf, struct text text);

/* Bytes from within one text that was put. Valid until the next call. Quickest in order. */
struct text shelf_get(struct shelf *shelf, size_t offset, size_t size);

/* Ends the putting. All the bytes, until shelf_free(); in a file, only those read take memory. */
const char *shelf_map(struct shelf *shelf);

void shelf_free(struct shelf *shelf);

#endif
