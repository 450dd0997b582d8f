#include "io/spool.h"

#include <unistd.h>

#include "io/temporary.h"

/* So much is packed, written or read at a time, which keeps it in the cache. */
enum { TRANSFER_SIZE = 128 << 10 };

/* A reader's window must hold a whole packed item. */
enum { PACKED_SIZE = 2 << 10, PACKED_ROOM = PACKED_SIZE + 2 * sizeof(struct spool_latest) };

static size_t stride_at(const char *item)
{
    return spool_stride(((const struct spool_item *)(const void *)item)->size & ~SPOOL_PACKED);
}

/* Packs small items from the front, each after its count of words. Returns the rest. */
static const char *pack_some(const char *at, const char *end, struct spool_latest *latest,
                             struct buffer *out)
{
    struct spool_item *packed = (void *)buffer_reserve(out, PACKED_ROOM);
    char *to = packed->bytes;

    for (size_t stride;
         at < end && (stride = stride_at(at)) <= sizeof *latest && to < packed->bytes + PACKED_SIZE;
         at += stride) {
        *to = (char)(stride / 8);
        to = changes_pack(to + 1, latest, at, stride);
    }
    memset(to, 0, 16);
    packed->size = (size_t)(to + 8 - packed->bytes) | SPOOL_PACKED;
    out->size += stride_at((const char *)packed);
    return at;
}

void spool_pack(struct text items, struct spool_latest *latest, struct buffer *out)
{
    for (const char *at = items.data; at < text_end(items);) {
        size_t stride = stride_at(at);

        if (stride <= sizeof *latest) {
            at = pack_some(at, text_end(items), latest, out);
        } else {
            buffer_add_bytes(out, at, stride);
            at += stride;
        }
    }
}

/* Makes sure that the window holds `size` bytes from `position` on, if the file has any left. */
static void load(struct spool_cursor *cursor, size_t size)
{
    struct buffer *window = &cursor->window;
    size_t held = window->size - cursor->position;

    if (held >= size || cursor->offset == cursor->end)
        return;
    if (held)
        memmove(window->data, window->data + cursor->position, held);
    window->size = held;
    cursor->position = 0;

    size_t wanted = (size > cursor->read_size ? size : cursor->read_size) - held;

    if ((int64_t)wanted > cursor->end - cursor->offset)
        wanted = (size_t)(cursor->end - cursor->offset);
    temporary_read(cursor->fd, buffer_reserve(window, wanted), wanted, cursor->offset);
    window->size += wanted;
    cursor->offset += (int64_t)wanted;
}

const struct spool_item *spool_cursor_load_next(struct spool_cursor *cursor)
{
    cursor->packed = NULL;
    load(cursor, sizeof(struct spool_item));
    if (cursor->position == cursor->window.size)
        return NULL;

    size_t stride = stride_at(cursor->window.data + cursor->position);

    load(cursor, stride);

    const struct spool_item *item = (const void *)(cursor->window.data + cursor->position);

    cursor->position += stride;
    if (!(item->size & SPOOL_PACKED))
        return item;
    cursor->packed = item->bytes;
    return spool_cursor_next(cursor);
}

void spool_init(struct spool *spool, size_t memory)
{
    *spool = (struct spool){.memory = memory, .fd = -1};
}

/* Empties the block. What is packed stays in memory until it exceeds the budget. */
static void store_block(struct spool *spool)
{
    spool_pack(buffer_text(&spool->block), &spool->latest, &spool->packed);
    spool->block.size = 0;
    if (spool->fd < 0 && spool->packed.size < spool->memory)
        return;
    if (spool->fd < 0)
        spool->fd = temporary_create_unlinked();
    temporary_write(spool->fd, buffer_text(&spool->packed));
    spool->file_size += (int64_t)spool->packed.size;
    if (spool->packed.size > 2 * TRANSFER_SIZE)
        buffer_free(&spool->packed);
    spool->packed.size = 0;
}

void *spool_add(struct spool *spool, size_t size)
{
    if (spool->block.size + spool_stride(size) > size_min(spool->memory, TRANSFER_SIZE))
        store_block(spool);
    return spool_block_add(&spool->block, size);
}

void spool_rewind(struct spool *spool)
{
    struct spool_cursor *cursor = &spool->cursor;

    if (spool->block.data) { /* The cursor takes over what is packed, or its emptied buffer. */
        store_block(spool);
        buffer_free(&spool->block);
        cursor->window = spool->packed;
        spool->packed = (struct buffer){0};
    }
    *cursor = (struct spool_cursor){.window = cursor->window,
                                    .fd = spool->fd,
                                    .end = spool->file_size,
                                    .read_size = TRANSFER_SIZE};
    if (spool->fd >= 0)
        cursor->window.size = 0;
}

void spool_free(struct spool *spool)
{
    if (spool->fd >= 0)
        close(spool->fd);
    buffer_free(&spool->block);
    buffer_free(&spool->packed);
    buffer_free(&spool->cursor.window);
    spool->fd = -1;
}
