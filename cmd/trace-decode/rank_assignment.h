/*
 * Finds the rank that owns each piece of GPU work, in a trace that joins several. Work does not
 * name its process, and a correlation id is unique only within one. So the owner comes from the
 * first of these that accounts for all the work:
 *
 *   1. The pids. Tools that merge traces give all lanes of a rank one label, one pid or one offset.
 *   2. The order of the file, if it holds one rank after the other.
 *   3. The correlation ids, if no work has an id that two ranks use.
 *   4. The times. A rank did not launch a device's work if its calls came after that work began.
 */
#ifndef TRACE_DECODE_RANK_ASSIGNMENT_H
#define TRACE_DECODE_RANK_ASSIGNMENT_H

#include "trace.h"

/*
 * Moves all work to a device of its rank, and adds the rank to the keys of work and of launches.
 * Dies if the trace does not tell its ranks apart.
 */
void assign_ranks(struct trace *trace);

#endif
