/* The vendor's names for cores and pipes, and for the slices of a timeline that are not work. */
#ifndef MSOP_DECODE_HARDWARE_NAMES_H
#define MSOP_DECODE_HARDWARE_NAMES_H

#include "base/text.h"

/* CORE_WHOLE is a core without sub-cores, as on a 310P. */
enum core_kind { CORE_CUBE, CORE_VECTOR, CORE_WHOLE, CORE_KINDS };

extern const char *const core_kind_names[CORE_KINDS];

/* From any of the profiler's spellings: "vector1", "aiv", "core0.cubecore0", "Pipe Cube". */
enum core_kind core_kind_of(struct text name);

/* Whether the name holds this lower-case word, in any letter case. */
bool name_mentions(struct text name, const char *word);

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
