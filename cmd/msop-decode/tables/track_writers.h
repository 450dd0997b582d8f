/* Writes tracks: first their events, and then the tables about their lanes. */
#ifndef MSOP_DECODE_TRACK_WRITERS_H
#define MSOP_DECODE_TRACK_WRITERS_H

#include "../read/track.h"
#include "section.h"

/* The pipe timeline and the instruction timeline. */
enum { TRACK_LIMIT = 2 };

/* Merges the events of up to TRACK_LIMIT tracks, and frees their sorters. */
void tracks_write_events(struct track *tracks, size_t count, struct writer *writer);

void track_write_tables(struct section *section, const struct track *track);

#endif
