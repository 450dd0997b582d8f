/*
 * Counts the time of kernels once, where their durations overlap.
 *
 * With programmatic dependent launch a kernel starts early, and waits inside itself for the one
 * before it on its stream. That time belongs to the kernel that started earlier. What is left is
 * a kernel's own time.
 *
 * Kernels of different streams run side by side, and slow each other. On request their common time
 * is divided equally among them. What is then left is a kernel's net time, and the net times of one
 * process on one device add up to the union of its kernels. Collectives share only with each other.
 *
 * A stream belongs to one process and one device. Work may be added in any order. Copies, and
 * kernels whose start or stream is unknown, count in full.
 */
#ifndef KERNELS_OVERLAPS_H
#define KERNELS_OVERLAPS_H

#include "base/intern.h"
#include "table/write.h"

enum overlap_reach { WITHIN_STREAMS, ACROSS_STREAMS };

/* Own time is dur_ns less waited_ns. Net time is that less shared_ns. */
struct overlap {
    int64_t dur_ns, waited_ns, shared_ns;
};

struct overlaps {
    enum overlap_reach reach;
    size_t memory;
    bool are_possible; /* If false, all the work so far counts in full, and needs no replay. */

    struct intern ids; /* of the tracks */
    struct overlap_track *tracks;
    size_t track_capacity;
    struct model_memo known_streams;
    struct buffer key;
    struct spool work;
    struct sorter *found; /* by the number of the work; NULL until the replay */
    const struct sorted_item *next_found;
    int64_t replayed;
};

void overlaps_init(struct overlaps *overlaps, enum overlap_reach reach, size_t memory);
void overlaps_free(struct overlaps *overlaps);

/* Returns room, aligned to eight bytes, for a note on the work. Fill it before the next call. */
void *overlaps_add(struct overlaps *overlaps, const struct record *work, size_t note_size);

/*
 * Replays the work in the order in which it was added. Returns the next note, which lasts until the
 * call after, or NULL at the end. The first call ends the adding.
 */
const void *overlaps_next(struct overlaps *overlaps, struct overlap *overlap);

/* The column of own time. A person sees it only where it differs from the summed durations. */
#define OWN_TIME_COLUMN                                                                            \
    {                                                                                              \
        "own_ns", "Own", "ns", "sum",                                                              \
            .detail = true,                                                                        \
            .help = "run time, less the wait for an earlier kernel of the same stream"             \
    }

/* Shows the column of own time, and sorts and takes shares by it instead of by `summed`. */
void overlaps_show_own_time(struct table_spec *spec, struct column *own, struct column *summed);

#endif
