/*
 * A stream that is held back until the tags of its GPU work are known. The replay parses nothing.
 *
 * From its `pid` on, an event's line is mostly that of an earlier one. Each such tail is kept once,
 * while there is room, which leaves a third of the bytes to spool. Nor is the start of a line
 * spooled as far as it is that of the latest line of its kind.
 */
#ifndef STREAM_HELD_H
#define STREAM_HELD_H

#include "base/intern.h"
#include "stream/writer.h"

enum { HELD_START_SIZE = 32 };

struct held {
    struct writer *writer;
    struct spool pieces;
    struct intern tails;
    size_t tail_memory;
    char starts[KIND_UNKNOWN + 1][HELD_START_SIZE];
    bool is_replaying;
    struct buffer scratch;
};

/* No event may go to the writer by another way, until the replay has ended. */
void held_init(struct held *held, struct writer *writer, size_t memory);

/* Holds a record as it is. */
void held_add(struct held *held, const struct record *record);

/*
 * Holds a record to be amended, as by writer_amend(), and returns room for a note on it, to be
 * filled before the next call. Without a record only the note is held.
 */
void *held_add_open(struct held *held, const struct record *record, uint64_t replaced,
                    size_t note_size);

/*
 * Writes on to the next open record, and returns its note. The caller then adds its tags and calls
 * writer_finish(). NULL at the end, when all has been freed.
 */
const void *held_replay(struct held *held);

#endif
