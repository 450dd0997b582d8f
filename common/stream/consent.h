/*
 * A stream is abbreviated only in a pipe whose reader has consented, so any other program, and any
 * file, gets ordinary lines. The sign is a lock on one byte of the pipe, which both ends can see
 * and which goes when the reader does. A new form of abbreviation must take another byte.
 *
 * A reader that consents takes the bytes with read(), so its writer may use pipe_ring.h.
 */
#ifndef STREAM_CONSENT_H
#define STREAM_CONSENT_H

/* For the reader of a pipe. If the system has no such locks, the stream stays ordinary. */
void consent_give(int fd);

/* For the writer. A reader may start late, so ask again after a while. */
bool consent_is_given(int fd);

#endif
