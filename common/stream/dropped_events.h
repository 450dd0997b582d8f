/*
 * Tells a source whose events were dropped from one that never had any, where its `begin` does not
 * say. Dropped events leave behind their devices, and the figures that were measured from them.
 */
#ifndef STREAM_DROPPED_EVENTS_H
#define STREAM_DROPPED_EVENTS_H

#include "stream/record.h"

/* All zero at the start of a source. */
struct dropped {
    bool has_events;
    bool has_remains;
    bool needs_none; /* it is msOpProf's, which has tables of its own, or an empty selection */
};

/* Give it every record up to the first event. */
void dropped_add(struct dropped *dropped, const struct record *record);

static inline bool dropped_is_evident(const struct dropped *dropped)
{
    return !dropped->has_events && dropped->has_remains && !dropped->needs_none;
}

#endif
