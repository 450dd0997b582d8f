/*
 * The stream, held back until the layers are known. It is kept as pieces of text that each stop
 * just short of the closing brace of some GPU work, so that the replay parses nothing.
 */
#ifndef KERN_LAYERS_HELD_H
#define KERN_LAYERS_HELD_H

#include "layering.h"

struct held {
    struct spool pieces;
    struct writer pending; /* never opened: its buffer gathers the next piece */
};

void held_init(struct held *held, size_t memory);

void held_add_line(struct held *held, struct text line);

/* Any earlier layer tag goes. Without a record, the work is only counted. */
void held_add_work(struct held *held, struct work work, const struct record *record);

/* Writes the stream with its tags, and frees it. */
void held_replay(struct held *held, struct layering *layering, struct writer *writer);

#endif
