/*
 * A stream that is held back until the tags of its GPU work are known. The replay parses nothing.
 *
 * The list of an abbreviated event is kept at two characters to a byte, which is quicker than to
 * write its numbers anew. Its tags, and a note, are kept only as far as they differ from the last.
 *
 * From its `pid` on, an ordinary event's line is mostly that of an earlier one. Each such tail is
 * kept once, while there is room, which leaves a third of the bytes to spool. Nor is the start of a
 * line spooled as far as it is that of the latest line of its kind.
 */
#ifndef STREAM_HELD_H
#define STREAM_HELD_H

#include "base/intern.h"
#include "stream/writer.h"

enum { HELD_START_SIZE = 32, HELD_NOTE_LIMIT = 64 };

struct held {
    struct writer *writer;
    size_t note_size;
    struct spool batches;
    char *room, *room_end; /* what is left of the batch that is being filled */
    const char *next;      /* in the batch that is being replayed; NULL before the replay */
    struct intern tails;
    size_t tail_memory;
    struct buffer scratch;

    /* The latest of each, as the stream is held and again as it is replayed. */
    char starts[KIND_UNKNOWN + 1][HELD_START_SIZE];
    struct buffer tags;
    uint64_t note[HELD_NOTE_LIMIT / 8];
};

/*
 * No event may go to the writer by another way, until the replay has ended. The size of a note is a
 * multiple of eight, up to HELD_NOTE_LIMIT.
 */
void held_init(struct held *held, struct writer *writer, size_t note_size, size_t memory);

/* Holds a record as it is. */
void held_add(struct held *held, const struct record *record);

/*
 * Holds a record to be amended, as by writer_amend(), and a note on it. Without a record only the
 * note is held.
 */
void held_add_open(struct held *held, const struct record *record, uint64_t replaced,
                   const void *note);

/*
 * Writes on to the next open record, and returns its note. The caller then adds its tags and calls
 * writer_finish(). NULL at the end, when all has been freed.
 */
const void *held_replay(struct held *held);

#endif
