/* The latest work of each stream, for a wait to find what it waited for. */
#ifndef GRAPH_HISTORY_H
#define GRAPH_HISTORY_H

#include "graph/recording.h"

struct past_work {
    int64_t issued_ns, end; /* neither ever falls, along a stream */
    uint32_t node, slot;
    uint32_t launches; /* that its process had made by then */
};

struct history {
    struct past_work *ring;
    uint32_t size, first_slot;
    uint32_t count, newest; /* how much the ring holds, and where the latest is */
};

/* Gives each stream a history, with slots from `*slot_count` on. */
struct history *histories_new(const struct recording *recording, uint32_t *slot_count);
void histories_free(struct history *histories);

/* Returns the copy, which has its slot. */
static inline const struct past_work *history_add(struct history *history, struct past_work work)
{
    history->newest = history->newest + 1 < history->size ? history->newest + 1 : 0;
    history->count += history->count < history->size;
    work.slot = history->first_slot + history->newest;
    history->ring[history->newest] = work;
    return &history->ring[history->newest];
}

/* The last work that had been issued by the first time and had ended by the second; or NULL. */
const struct past_work *history_find(const struct history *history, int64_t issued_ns, int64_t end);

#endif
