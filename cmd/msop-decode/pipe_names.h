/* What the vendor's timelines call a core's pipes, and the instructions that only wait on them. */
#ifndef MSOP_DECODE_PIPE_NAMES_H
#define MSOP_DECODE_PIPE_NAMES_H

#include "base/text.h"

/* The pipe that a pid stands for in the simulator's file for one core; or else the pid itself. */
struct text pipe_of_pid(struct text pid);

/* Its place in the vendor's display order. All unknown pipes share one. */
size_t pipe_rank(struct text pipe);

bool is_synchronisation(struct text instruction);

#endif
