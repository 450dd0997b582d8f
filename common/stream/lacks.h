/*
 * A decoder has seen all events before it writes the first, so its `profile` record can say what
 * none of them has. An analysis of just that may then have the reader skip them. The reader skips
 * only abbreviated events, which no other program can have changed since they were decoded.
 */
#ifndef STREAM_LACKS_H
#define STREAM_LACKS_H

#include "stream/writer.h"

/* Adds the member `lacks` to the profile record that is being written, if it applies. */
void lacks_write(struct writer *writer, bool has_shapes, bool has_memory);

/* Whether a profile record says so of "shapes" or "memory". */
bool record_says_lacks(const struct record *profile, const char *what);

#endif
