/*
 * A library can report the same bytes more than once: at several levels of nesting on one thread,
 * and as a request whose reads follow on other threads. This finds the bytes that count.
 */
#ifndef IO_RATE_REPEATED_BYTES_H
#define IO_RATE_REPEATED_BYTES_H

#include "ranges/threads.h"

/* All zero to begin with. Ranges must come in stream order. */
struct repeats {
    struct threads threads;
    struct thread_state *by_thread;
    size_t thread_capacity;
    int64_t *unread; /* for each process, the requested bytes that no read has carried yet */
    size_t process_capacity;
};

struct contribution {
    int64_t bytes; /* those that no other read on the thread has reported */
    bool is_part;  /* it lies inside a read of another name, which holds its time */
};

/* `name` is any number that tells names apart. */
struct contribution repeats_add_read(struct repeats *repeats, const struct record *range,
                                     uint32_t name, int64_t bytes);
void repeats_add_request(struct repeats *repeats, const struct record *range, int64_t bytes);

/* The requested bytes that no read has carried. */
int64_t repeats_unread_bytes(const struct repeats *repeats);

void repeats_free(struct repeats *repeats);

#endif
