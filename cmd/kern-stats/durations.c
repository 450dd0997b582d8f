#include "durations.h"

#include "base/alloc.h"

enum { SMALLEST_BATCH = 1 << 10, LARGEST_BATCH = 1 << 18, LARGEST_CHUNK = 256 };

struct grouped_duration {
    uint32_t group;
    int64_t dur_ns;
};

void durations_init(struct durations *durations, size_t memory)
{
    size_t affordable = memory / 4 / sizeof *durations->batch;

    *durations = (struct durations){
        .chunks = sorter_new(memory - memory / 4),
        .batch_limit = size_max(SMALLEST_BATCH, size_min(affordable, LARGEST_BATCH)),
    };
}

void durations_free(struct durations *durations)
{
    sorter_free(durations->chunks);
    free(durations->batch);
}

static void add_chunks(struct sorter *chunks, size_t group, const int64_t *from, const int64_t *end)
{
    for (int64_t count; from < end; from += count) {
        count = number_min(end - from, LARGEST_CHUNK);

        size_t size = (size_t)count * sizeof *from;

        memcpy(sorter_add(chunks, (struct sort_key){(int64_t)group, 0}, size), from, size);
    }
}

/* A counting sort, which is stable. */
static void flush_batch(struct durations *durations)
{
    const struct grouped_duration *batch = durations->batch;
    uint32_t *next = alloc_zeroed(durations->group_count + 1, sizeof *next);
    int64_t *by_group = alloc_zeroed(durations->batch_count, sizeof *by_group);

    for (size_t i = 0; i < durations->batch_count; i++)
        next[batch[i].group + 1]++;
    for (size_t group = 1; group < durations->group_count; group++)
        next[group] += next[group - 1];
    for (size_t i = 0; i < durations->batch_count; i++)
        by_group[next[batch[i].group]++] = batch[i].dur_ns;
    for (size_t group = 0, start = 0; group < durations->group_count; start = next[group++])
        add_chunks(durations->chunks, group, by_group + start, by_group + next[group]);
    durations->batch_count = 0;
    free(by_group);
    free(next);
}

void durations_add(struct durations *durations, uint32_t group, int64_t dur_ns)
{
    if (durations->batch_count == durations->batch_limit)
        flush_batch(durations);
    durations->group_count = size_max(durations->group_count, (size_t)group + 1);
    ALLOC_GROW(durations->batch, durations->batch_capacity, durations->batch_count + 1);
    durations->batch[durations->batch_count++] = (struct grouped_duration){group, dur_ns};
}

const int64_t *durations_next(struct durations *durations, size_t *count)
{
    if (durations->batch_count > 0)
        flush_batch(durations);

    struct text chunk = sorted_text(sorter_next(durations->chunks));

    *count = chunk.size / sizeof(int64_t);
    return (const void *)chunk.data;
}
