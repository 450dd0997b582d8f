/*
 * What the host was doing while a GPU was idle.
 *
 * Each moment of a gap goes to the innermost range of the thread that launched the next work or,
 * while that has none open, of the rest of its process. Gaps are known only once all work has been
 * seen, so the ranges are put aside, and then replayed beside them.
 */
#ifndef HOST_RANGES_H
#define HOST_RANGES_H

#include "io/bare_spool.h"
#include "longest_gaps.h"
#include "ranges/threads.h"
#include "timed_nest.h"

struct host {
    struct threads threads;
    struct intern domains;
    struct intern rows; /* a name, in the scope of its domain */
    struct model_memo known_rows;
    struct idle_totals totals;
    struct longest longest;
    int64_t end; /* of the range that ends last */

    size_t memory;
    struct bare_spool ranges;
    struct sorter *gaps; /* NULL if there is one device, whose gaps come in order */
    struct timed_nest *thread_nests;
    struct process *processes;
};

void host_init(struct host *host, size_t listed_gaps, size_t memory);

/* In stream order. */
void host_add_range(struct host *host, const struct record *range);

/* Ends the ranges. */
void host_start(struct host *host, size_t devices);

/* Those of each device in order. Only a gap between two pieces of work is charged. */
void host_add_gap(struct host *host, const struct gap *gap, enum gap_place place);

/*
 * Completes the totals and the longest gaps. Each of those has the row of the innermost range that
 * holds at least half of it, or NO_ROW.
 */
void host_finish(struct host *host);

void host_free(struct host *host);

#endif
