/* Notes that every decoder words alike. */
#ifndef STREAM_NOTES_H
#define STREAM_NOTES_H

#include "stream/writer.h"

/* A diff shows such work in a table, and so passes over the note that has this code. */
#define NOTE_NO_LAUNCH "no_launch"

/* `counts` is the GPU work without a launch record, by kind. Writes nothing if there is none. */
void write_no_launch_note(struct writer *writer, const int64_t counts[KIND_GRAPH + 1]);

#endif
