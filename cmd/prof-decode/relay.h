/* Adds a profile's sources to the output, where this process cannot simply become its decoder. */
#ifndef RELAY_H
#define RELAY_H

#include "io/input.h"
#include "stream/writer.h"

/*
 * Runs a decoder and copies its stream. `feed`, unless NULL, is an input that cannot be opened
 * again, and is taken over for the decoder's standard input. If the decoder fails, so does this
 * process.
 */
void relay_decoder(const char *path, const char *const *words, struct input *feed,
                   struct writer *writer);

/* Copies a stream, checking its records and frames. It takes the input over, and closes it. */
void relay_stream(struct input *input, bool partial, struct writer *writer);

#endif
