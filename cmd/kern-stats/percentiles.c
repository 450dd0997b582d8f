#include "percentiles.h"

#include "base/median.h"

void spread_start(struct spread_meter *meter, int64_t count, int64_t total_ns)
{
    meter->spread = (struct spread){.min_ns = INT64_MAX};
    meter->count = count;
    meter->whole_mean_ns = total_ns / count;
    meter->mean_fraction = (double)(total_ns % count) / (double)count;
    meter->held.size = 0;
    if ((size_t)count > meter->memory / sizeof(int64_t)) {
        buffer_free(&meter->held);
        meter->sorter = sorter_new(meter->memory);
    }
}

void spread_add(struct spread_meter *meter, const int64_t *durations, size_t count)
{
    struct spread *spread = &meter->spread;

    for (size_t i = 0; i < count; i++) {
        /* Subtracting integers first keeps the small differences between long durations. */
        double distance = (double)(durations[i] - meter->whole_mean_ns) - meter->mean_fraction;

        spread->squares += distance * distance;
        spread->min_ns = number_min(spread->min_ns, durations[i]);
        spread->max_ns = number_max(spread->max_ns, durations[i]);
    }
    if (!meter->sorter)
        buffer_add_bytes(&meter->held, durations, count * sizeof *durations);
    for (size_t i = 0; meter->sorter && i < count; i++)
        sorter_add(meter->sorter, (struct sort_key){durations[i], 0}, 0);
}

/* From 0, in ascending order. A percentile has the nearest rank: ceil(count * p), from 1. */
static int64_t position_of(enum rank rank, int64_t count)
{
    const int64_t positions[RANK_COUNT] = {
        [RANK_LOW_MIDDLE] = (int64_t)median_lower_place((size_t)count),
        [RANK_HIGH_MIDDLE] = (int64_t)median_upper_place((size_t)count),
        [RANK_P90] = count - count / 10 - 1,
        [RANK_P99] = count - count / 100 - 1,
    };

    return positions[rank];
}

/* Moves the values up to `limit` to the front, without a branch to mispredict. Returns their end.
 */
static int64_t partition(int64_t *values, int64_t start, int64_t end, int64_t limit)
{
    for (int64_t i = start; i < end; i++) {
        int64_t value = values[i];

        values[i] = values[start];
        values[start] = value;
        start += value <= limit;
    }
    return start;
}

/*
 * Hoare's selection, among the values from `start` to before `end`: `wanted` gets the value that
 * sorting would put there, with none greater before it and none less after. Pivots are scattered,
 * since durations come in runs and cycles that would defeat a fixed choice.
 */
static void select_position(int64_t *values, int64_t start, int64_t end, int64_t wanted)
{
    for (uint64_t noise = 0; start <= wanted;) {
        noise = noise * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);

        int64_t pivot = values[start + (int64_t)(noise >> 16) % (end - start)];
        int64_t less_end = partition(values, start, end, pivot - 1);

        if (wanted < less_end)
            end = less_end;
        else
            start = partition(values, less_end, end, pivot);
    }
}

static void rank_held(struct spread_meter *meter)
{
    int64_t *values = (void *)meter->held.data, settled = 0;

    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        int64_t position = position_of(rank, meter->count);

        select_position(values, settled, meter->count, position);
        meter->spread.ranked_ns[rank] = values[position];
        settled = position;
    }
}

static void rank_sorted(struct spread_meter *meter)
{
    int64_t taken = 0, latest = 0;

    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        for (int64_t position = position_of(rank, meter->count); taken <= position; taken++)
            latest = sorter_next(meter->sorter)->key.major;
        meter->spread.ranked_ns[rank] = latest;
    }
    sorter_free(meter->sorter);
    meter->sorter = NULL;
}

struct spread spread_finish(struct spread_meter *meter)
{
    if (meter->sorter)
        rank_sorted(meter);
    else
        rank_held(meter);
    return meter->spread;
}

void spread_meter_free(struct spread_meter *meter)
{
    buffer_free(&meter->held);
}
