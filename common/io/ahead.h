/* Runs a producer of bytes on a thread of its own, a few megabytes ahead of their reader. */
#ifndef IO_AHEAD_H
#define IO_AHEAD_H

/* Fills part of `into` and returns how much; 0 only at the end. */
typedef size_t ahead_producer(void *context, char *into, size_t size);

/* NULL if the system has no thread to spare. The caller can then call `produce` itself. */
struct ahead *ahead_start(ahead_producer *produce, void *context);

/* As the producer, but from the reader's side. */
size_t ahead_read(struct ahead *ahead, char *into, size_t size);

/* Waits for the producer's current call to return, and frees everything. */
void ahead_stop(struct ahead *ahead);

#endif
