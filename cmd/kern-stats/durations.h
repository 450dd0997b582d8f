/*
 * Takes durations in any order, and gives them back group by group, within a memory budget. They
 * are batched, and the sorter gets them in chunks of one group each, so it has little to do.
 */
#ifndef DURATIONS_H
#define DURATIONS_H

#include "io/sorter.h"

struct durations {
    struct sorter *chunks;
    struct grouped_duration *batch;
    size_t batch_count, batch_capacity, batch_limit;
    size_t group_count;
};

void durations_init(struct durations *durations, size_t memory);
void durations_free(struct durations *durations);

/* Groups are numbered densely, from 0. */
void durations_add(struct durations *durations, uint32_t group, int64_t dur_ns);

/*
 * The next chunk, valid until the call after; there must be one. They come by group, and within a
 * group in order of arrival. The first call ends the adding.
 */
const int64_t *durations_next(struct durations *durations, size_t *count);

#endif
