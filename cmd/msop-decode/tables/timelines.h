/* A launch's two timeline pages. Their events must be in stream order together. */
#ifndef MSOP_DECODE_TIMELINES_H
#define MSOP_DECODE_TIMELINES_H

#include "../read/pipe_activity.h"
#include "track_writers.h"

struct timelines {
    struct section *pipes, *instructions; /* the caller sets these; either may be NULL */
    bool only_detail; /* instructions come from the timeline_detail block alone */
    struct track tracks[TRACK_LIMIT];
    struct section *sections[TRACK_LIMIT]; /* the one that each track goes to */
    size_t count;
    bool has_written_events;
};

/*
 * Gives a simulated run's activity the busy times in its trace, if it has one. So that no trace is
 * read twice, this writes the pages' events ahead of their tables.
 */
void timelines_measure(struct timelines *timelines, struct section *summary,
                       struct activity *activity);

/* Writes whatever is not yet written, and frees the tracks. */
void timelines_finish(struct timelines *timelines, struct writer *writer);

#endif
