#include "periods.h"

#include "base/alloc.h"

#include <math.h>

/* Stretches of this many kernels are not equally long by chance, even if shapes pick other ones. */
enum { TELLING_LENGTH = 100 };

struct tally {
    bool has_occurred;
    uint32_t position;        /* of the latest occurrence */
    int64_t end_ns;           /* of the same */
    uint64_t sum;             /* of the hashes of all kernels before it */
    uint64_t contents[2];     /* the same sum over the latest two stretches */
    uint32_t length;          /* of the latest stretch */
    uint32_t repeats, margin; /* stretches that were like an earlier one; the lead in their vote */
};

/* Boyer and Moore's vote for the most common length. */
static void vote(struct period *period, struct tally *tally, uint32_t length)
{
    tally->repeats++;
    if (tally->margin == 0) {
        period->length = length;
        period->sample = tally->position;
    }
    if (period->length == length)
        tally->margin++;
    else
        tally->margin--;
}

/* The one before the latest counts too, for an optimizer that runs in every other iteration. */
static bool is_repeat(const struct tally *tally, uint64_t content, uint32_t length)
{
    return content == tally->contents[0] || (length >= TELLING_LENGTH && length == tally->length) ||
           (content == tally->contents[1] && length_is_near(tally->length, length));
}

static void add_occurrence(struct period *period, struct tally *tally, const struct event *event,
                           uint64_t sum, int64_t latest_launch_ns)
{
    uint32_t length = event->position - tally->position;

    if (!tally->has_occurred) {
        period->first = event->position;
    } else if (length > 0) {
        period->stretches++;
        period->enclosing += event->type == EVENT_RANGE && latest_launch_ns < tally->end_ns;
        if (event->hint == HINT_ITERATION || is_repeat(tally, sum - tally->sum, length))
            vote(period, tally, length);
        tally->contents[1] = tally->contents[0];
        tally->contents[0] = sum - tally->sum;
        tally->length = length;
    }
    tally->has_occurred = true;
    tally->position = period->last = event->position;
    tally->end_ns = event->end_ns;
    tally->sum = sum;
}

/* A kernel goes by the content of its own device, since those of others interleave by chance. */
static void find_lengths(struct history *history, struct period *periods, struct tally *tallies)
{
    uint64_t device_sums[UINT8_MAX + 1] = {0}, sum = 0;
    int64_t latest_launch_ns = 0;
    uint16_t ids[3];

    history_rewind(history);
    for (const struct event *event; (event = history_next(history));) {
        for (size_t i = history_symbols(history, event, ids); i-- > 0;) {
            bool is_kernel = event->type == EVENT_KERNEL && ids[i] != SYMBOL_PAUSE;

            add_occurrence(&periods[ids[i]], &tallies[ids[i]], event,
                           is_kernel ? device_sums[event->device] : sum, latest_launch_ns);
        }
        if (event->type == EVENT_KERNEL) {
            device_sums[event->device] += event->hash + UINT64_C(1);
            sum += event->hash + UINT64_C(1);
            latest_launch_ns = event->ts_ns;
        }
    }

    /* After a warm-up, the stretch up to the end may be the only one that repeats another. */
    for (size_t id = 0; id < history->symbol_count; id++) {
        uint32_t length = history->count - tallies[id].position;

        if (tallies[id].repeats == 0 && length > 0 &&
            is_repeat(&tallies[id], sum - tallies[id].sum, length))
            vote(&periods[id], &tallies[id], length);
    }
}

static void count_regular(struct history *history, struct period *periods, struct tally *tallies)
{
    uint16_t ids[3];

    for (size_t id = 0; id < history->symbol_count; id++)
        tallies[id].position = periods[id].first;
    history_rewind(history);
    for (const struct event *event; (event = history_next(history));) {
        for (size_t i = history_symbols(history, event, ids); i-- > 0;) {
            struct period *period = &periods[ids[i]];
            uint32_t length = event->position - tallies[ids[i]].position;

            /* The end of the recording has no pause, so the one before the stretch stands in. */
            uint32_t after = event->position - (event->position == history->count ? length : 0);

            if (period_is_near(period, length) || (length > 0 && event->hint == HINT_ITERATION)) {
                period->regular++;
                period->pause_sum += history->pauses[after];
            }
            tallies[ids[i]].position = event->position;
        }
    }
}

static bool marks_loop(const struct period *period, const struct tally *tally, uint32_t kernels)
{
    return period->regular >= 2 && period->regular >= period->stretches - period->regular &&
           tally->repeats >= period->stretches / 8 &&
           (uint64_t)(period->regular + 1) * period->length >= kernels / 4;
}

struct period *periods_measure(struct history *history)
{
    struct period *periods = alloc_zeroed(history->symbol_count, sizeof *periods);
    struct tally *tallies = alloc_zeroed(history->symbol_count, sizeof *tallies);

    find_lengths(history, periods, tallies);
    count_regular(history, periods, tallies);
    for (size_t id = 0; id < history->symbol_count; id++)
        if (id == SYMBOL_EXCESS || !marks_loop(&periods[id], &tallies[id], history->count))
            periods[id].length = 0;
    free(tallies);
    return periods;
}

double period_pause_ns(const struct period *period)
{
    return exp2((double)period->pause_sum / period->regular / LEVELS_PER_DOUBLING);
}
