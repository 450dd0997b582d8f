/*
 * Runs a producer of bytes a few blocks ahead of their reader. Threads take turns at producing a
 * block, and each then examines its own while the next is produced. The reader does the same
 * whenever it would have to wait.
 */
#ifndef IO_READ_AHEAD_H
#define IO_READ_AHEAD_H

#include "base/buffer.h"

/* This many bytes after a block or a window can be read, and are zero. Scanners rely on it. */
enum { INPUT_PADDING = 64 };

/* More threads than this would only wait for the reader. */
enum { READ_AHEAD_THREAD_LIMIT = 8 };

struct read_ahead_block {
    int64_t offset;      /* of its first byte */
    struct text text;    /* with INPUT_PADDING after it */
    struct buffer notes; /* the examiner's */
};

/* Fills part of `into` and returns how much; 0 only at the end. */
typedef size_t read_ahead_producer(void *context, char *into, size_t size);

/* Adds to the block's notes. No two calls at one time have the same `thread`. */
struct read_ahead_examiner {
    void (*examine)(void *context, size_t thread, struct read_ahead_block *block);
    void *context;
};

/* The reader counts as one of the `threads`. `offset` is that of the first byte to be produced. */
struct read_ahead *read_ahead_start(read_ahead_producer *produce, void *context, int64_t offset,
                                    struct read_ahead_examiner examiner, size_t threads);

/* The reader's call. It fills part of `into` and returns how much; 0 only at the end. */
size_t read_ahead_take(struct read_ahead *ahead, char *into, size_t size);

/* The block of the latest read, or NULL. It lasts until the next. */
const struct read_ahead_block *read_ahead_current(const struct read_ahead *ahead);

/* Makes the next read start further on in that block. */
void read_ahead_skip_to(struct read_ahead *ahead, int64_t offset);

/* Waits for the producer's current call to return, and frees everything. */
void read_ahead_stop(struct read_ahead *ahead);

#endif
