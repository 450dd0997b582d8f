/*
 * A spool for many small items whose sizes their reader can tell, and which thus need no header.
 * Sizes are multiples of eight, and at most BARE_BATCH_SIZE.
 */
#ifndef IO_BARE_SPOOL_H
#define IO_BARE_SPOOL_H

#include "io/spool.h"

enum { BARE_BATCH_SIZE = 8 << 10 };

struct bare_spool {
    struct spool batches;
    char *newest; /* the batch that is being filled */
    size_t newest_size;
    const char *next, *end; /* in the batch that is being read */
};

void bare_spool_init(struct bare_spool *spool, size_t memory);

/* For the functions below. */
void bare_spool_end_batch(struct bare_spool *spool);
const void *bare_spool_next_batch(struct bare_spool *spool);

/* Room for an item, aligned to eight bytes, to be filled before the next call. */
static inline void *bare_spool_add(struct bare_spool *spool, size_t size)
{
    if (spool->newest_size + size > BARE_BATCH_SIZE)
        bare_spool_end_batch(spool);
    spool->newest_size += size;
    return spool->newest + (spool->newest_size - size);
}

/* Ends the adding, and starts the replay. Calling it again starts another. */
void bare_spool_rewind(struct bare_spool *spool);

/* The next item, valid until the call after it has been skipped; or NULL. */
static inline const void *bare_spool_peek(struct bare_spool *spool)
{
    return spool->next != spool->end ? spool->next : bare_spool_next_batch(spool);
}

/* How many bytes of items lie side by side from the next on. */
static inline size_t bare_spool_left(const struct bare_spool *spool)
{
    return (size_t)(spool->end - spool->next);
}

static inline void bare_spool_skip(struct bare_spool *spool, size_t size)
{
    spool->next += size;
}

/* It may also be all zero. */
void bare_spool_free(struct bare_spool *spool);

#endif
