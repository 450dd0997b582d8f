/* Notes that every decoder words alike. */
#ifndef STREAM_NOTES_H
#define STREAM_NOTES_H

#include "stream/writer.h"

/* How the note below begins. A diff shows such work in a table, and so passes over the note. */
#define NO_LAUNCH_NOTE "no launch record for "

/* `counts` is the GPU work without a launch record, by kind. Writes nothing if there is none. */
void write_no_launch_note(struct writer *writer, const int64_t counts[KIND_GRAPH + 1]);

#endif
