/* Turns a source's events into those of a trace. */
#ifndef FMT_TRACE_DRAW_H
#define FMT_TRACE_DRAW_H

#include "tracks.h"

/* Why something cannot be drawn. It is in the trace all the same. */
enum unseen { UNSEEN_WORK, UNSEEN_ARROW, UNSEEN_SAMPLE, UNSEEN_EARLY, UNSEEN_SORTS };

/* All zero to begin with. */
struct drawing {
    struct tracks tracks;
    int64_t shift_ns; /* is added to every time */
    int64_t unseen[UNSEEN_SORTS];
};

void draw_event(struct drawing *drawing, const struct record *event);

/* An instant on the track of the source's notes. */
void draw_note(struct drawing *drawing, int64_t ts_ns, struct text text);

/* Puts a record in the trace whole, where a viewer passes over it. */
void draw_nothing(const struct record *record);

#endif
