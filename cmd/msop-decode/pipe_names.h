/* What the vendor's timelines call a core's pipes, and the slices that are no work of theirs. */
#ifndef MSOP_DECODE_PIPE_NAMES_H
#define MSOP_DECODE_PIPE_NAMES_H

#include "base/text.h"

/* The pipe that a pid stands for in the simulator's file for one core; or else the pid itself. */
struct text pipe_of_pid(struct text pid);

/* Its place in the vendor's display order. All unknown pipes share one. */
size_t pipe_rank(struct text pipe);

/* False for a lane of the simulator that holds marks, cache misses or warps. */
bool lane_is_pipe(struct text lane);

enum slice_role {
    SLICE_WORK,
    SLICE_WAIT,      /* synchronisation */
    SLICE_ANNOTATION /* a user's region, or the time that an instruction spent before it ran */
};

/* By its name, which operands may follow. */
enum slice_role slice_role_of(struct text name);

#endif
