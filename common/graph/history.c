#include "graph/history.h"

/* A driver queues about a thousand launches, and a graph may have some thousand nodes. */
enum { LONGEST_HISTORY = 1 << 13, SHORTEST_HISTORY = 4, ALL_HISTORIES = 1 << 17 };

struct history *histories_new(const struct recording *recording, uint32_t *slot_count)
{
    size_t count = recording->stream_keys.count, total = 0;
    size_t limit = size_max(size_min(ALL_HISTORIES / count, LONGEST_HISTORY), SHORTEST_HISTORY);
    struct history *histories = alloc_zeroed(count, sizeof *histories);

    for (size_t i = 0; i < count; i++) {
        histories[i].first_slot = *slot_count + (uint32_t)total;
        total += histories[i].size = (uint32_t)size_min((size_t)recording->streams[i].count, limit);
    }

    struct past_work *rings = alloc_zeroed(total, sizeof *rings);

    for (size_t i = 0; i < count; i++)
        histories[i].ring = rings + (histories[i].first_slot - *slot_count);
    *slot_count += (uint32_t)total;
    return histories;
}

void histories_free(struct history *histories)
{
    free(histories[0].ring);
    free(histories);
}

/* The work that has this many after it. */
static const struct past_work *work_of_age(const struct history *history, uint32_t age)
{
    return &history->ring[history->newest - age + (age > history->newest ? history->size : 0)];
}

const struct past_work *history_find(const struct history *history, int64_t issued_ns, int64_t end)
{
    uint32_t low = 0, high = history->count;
    const struct past_work *found = NULL;

    /* The newest is tried first, since it is usually the answer. */
    for (uint32_t middle = high - 1; low < high; middle = low + (high - low) / 2) {
        const struct past_work *work = work_of_age(history, history->count - 1 - middle);

        if (work->issued_ns <= issued_ns && work->end <= end) {
            found = work;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}
