/*
 * Sends to a pipe by reference. Linux allocates and frees a page for each 4 KiB that is written to
 * a pipe, which costs three times as much as copying the bytes to pages that are used in turn.
 *
 * The reader must read() the pipe. One that splices could still hold a page when it is used again.
 */
#ifndef IO_PIPE_RING_H
#define IO_PIPE_RING_H

#include "base/text.h"

/* All zero is a ring that has sent nothing. */
struct pipe_ring {
    char *pages;
    size_t next;
};

/* Returns what it could not send, for the caller to write(), which then reports any failure. */
struct text pipe_ring_send(struct pipe_ring *ring, int fd, struct text text);

/* What was sent stays readable. */
void pipe_ring_free(struct pipe_ring *ring);

#endif
