/* Takes the events of tracks out in order, measures every slice, and writes those that are kept. */
#ifndef MSOP_DECODE_TIMELINE_EVENTS_H
#define MSOP_DECODE_TIMELINE_EVENTS_H

#include "../read/track.h"

/* The pipe timeline and the instruction timeline. */
enum { TRACK_LIMIT = 2 };

/* Merges the events of up to TRACK_LIMIT tracks, and frees their sorters. */
void tracks_write_events(struct track *tracks, size_t count, struct writer *writer);

#endif
