/* Whether one kernel could do the work of a run of kernels on the other side, and what says so. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "sequences.h"

enum { LONGEST_FUSION = 31 };

/* Weakest first. */
enum evidence {
    NO_EVIDENCE,
    BY_POSITION, /* they merely stand between the same neighbours */
    BY_MAKEUP,   /* the run has the ingredients of what the one kernel computes */
    BY_NAME,     /* the one kernel's name or operator lists what the run does */
};

/* Only the kernels' roles matter. Never BY_POSITION. */
enum evidence evidence_of_fusion(const struct kernel *fused, const struct slot *run, size_t length);

/* Bit n is set if there is evidence for the first n of the run. */
uint32_t fusible_lengths(const struct kernel *fused, const struct slot *run, size_t length);

#endif
