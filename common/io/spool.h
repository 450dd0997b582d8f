/*
 * Items of any size, put aside and replayed in the same order. They stay in memory up to a budget,
 * and beyond it go to an unlinked temporary file.
 */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include "base/buffer.h"
#include "io/changes.h"

/* An item as spools and sorters store it. Its bytes follow, padded to a multiple of eight. */
struct spool_item {
    uint64_t size;
    char bytes[];
};

static inline size_t spool_stride(size_t size)
{
    return sizeof(struct spool_item) + ((size + 7) & ~(size_t)7);
}

/* Appends an item to a block of them, and returns its bytes for the caller to fill. */
static inline void *spool_block_add(struct buffer *block, size_t size)
{
    size_t stride = spool_stride(size);
    struct spool_item *item = (void *)buffer_reserve(block, stride);

    memset((char *)item + stride - 8, 0, 8); /* The padding may be written to disk. */
    item->size = size;
    block->size += stride;
    return item->bytes;
}

/*
 * Fresh memory and temporary files cost more than packing does. So small items that are to be kept
 * become their changes from the one before, many of them in one item whose size has this bit.
 */
#define SPOOL_PACKED (UINT64_C(1) << 63)

/* The latest item that was packed or unpacked. All zero at the start of a series. */
struct spool_latest {
    uint64_t words[24];
};

/* Appends a block of items to `out`, packed. */
void spool_pack(struct text items, struct spool_latest *latest, struct buffer *out);

/* Walks the items of a block in memory, or of a stretch of a temporary file. */
struct spool_cursor {
    struct buffer window;
    size_t position;    /* of the next item in the window */
    const char *packed; /* the rest of the packed item before that, which ends in a zero; or NULL */
    int fd;
    int64_t offset, end; /* of what the file has left */
    size_t read_size;
    struct spool_latest latest;
};

/* For spool_cursor_next(), where no packed item has been begun. */
const struct spool_item *spool_cursor_load_next(struct spool_cursor *cursor);

/* The next item, valid until the call after; or NULL. */
static inline const struct spool_item *spool_cursor_next(struct spool_cursor *cursor)
{
    if (!cursor->packed || !*cursor->packed)
        return spool_cursor_load_next(cursor);
    cursor->packed =
        changes_apply(cursor->packed + 1, &cursor->latest, 8 * (size_t)*cursor->packed);
    return (const void *)&cursor->latest;
}

struct spool {
    size_t memory;
    struct buffer block, packed;
    struct spool_latest latest;
    int fd;
    int64_t file_size;
    struct spool_cursor cursor;
};

void spool_init(struct spool *spool, size_t memory);

/* Room for an item, aligned to eight bytes, to be filled before the next call. */
void *spool_add(struct spool *spool, size_t size);

/* Ends the adding, and starts the replay. Calling it again starts another. */
void spool_rewind(struct spool *spool);

static inline const struct spool_item *spool_next(struct spool *spool)
{
    return spool_cursor_next(&spool->cursor);
}

void spool_free(struct spool *spool);

#endif
