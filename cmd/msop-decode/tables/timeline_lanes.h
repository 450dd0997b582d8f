/* How busy a timeline's lanes were, one by one and summed by pipe, and the view that draws them. */
#ifndef MSOP_DECODE_TIMELINE_LANES_H
#define MSOP_DECODE_TIMELINE_LANES_H

#include "../read/track.h"
#include "section.h"

/* The track's events must have been written. */
void track_write_tables(struct section *section, const struct track *track);

#endif
