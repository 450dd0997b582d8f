#include "tally.h"

#include "base/alloc.h"

enum {
    GROUP_OVERHEAD = 128, /* bytes beside its key, when every array has just doubled */
    SMALLEST_KEY_MEMORY = 1 << 20,
    SPOOL_MEMORY = 256 << 10,
};

struct put_aside {
    struct work work;
    char key[];
};

/* The note on work whose overlap is not known yet. Only work without a group has the last two. */
struct pending {
    uint32_t group, key_size;
    int64_t bytes;
    char key[];
};

/* Half of the budget is for keys, an eighth for all durations, and the rest for one group's. */
void tally_init(struct tally *tally, size_t memory)
{
    *tally = (struct tally){.memory = memory, .meter.memory = memory / 8 * 3};
    overlaps_init(&tally->overlaps, WITHIN_STREAMS, memory / 32);
    durations_init(&tally->durations, memory / 8);
    spool_init(&tally->put_aside, SPOOL_MEMORY);
}

static void free_groups(struct tally *tally)
{
    intern_free(&tally->keys);
    free(tally->sums);
    overlaps_free(&tally->overlaps);
    durations_free(&tally->durations);
    spread_meter_free(&tally->meter);
}

void tally_free(struct tally *tally)
{
    free_groups(tally);
    spool_free(&tally->put_aside);
}

static uint32_t find_group(struct tally *tally, struct text key)
{
    size_t known = tally->keys.count;

    if (tally->is_full)
        return intern_find(&tally->keys, 0, key);

    uint32_t group = intern_add(&tally->keys, 0, key);

    if (group == known) {
        size_t used = tally->keys.strings.size + known * GROUP_OVERHEAD;

        ALLOC_GROW(tally->sums, tally->sums_capacity, known + 1);
        tally->sums[group].bytes = NO_SIZE;
        tally->is_full = used > tally->memory / 2 && used > SMALLEST_KEY_MEMORY;
    }
    return group;
}

static void sums_add(struct sums *sums, struct work work)
{
    sums->count++;
    number_add(&sums->total_ns, work.dur_ns);
    sums->waited_ns += work.waited_ns;
    if (work.bytes == NO_SIZE)
        return;
    if (sums->bytes == NO_SIZE)
        sums->bytes = 0;
    number_add(&sums->bytes, work.bytes);
    sums->sized_ns += work.dur_ns;
}

/* Returns the group, or INTERN_NONE if there is no room for it in this round. */
static uint32_t add_to_group(struct tally *tally, struct text key, struct work work)
{
    uint32_t group = find_group(tally, key);

    if (group != INTERN_NONE) {
        sums_add(&tally->sums[group], work);
        durations_add(&tally->durations, group, work.dur_ns);
    }
    return group;
}

static void put_aside(struct tally *tally, struct text key, struct work work)
{
    struct put_aside *aside = spool_add(&tally->put_aside, sizeof *aside + key.size);

    aside->work = work;
    memcpy(aside->key, key.data, key.size);
}

void tally_add(struct tally *tally, struct text key, const struct record *record, int64_t bytes)
{
    uint32_t group = add_to_group(tally, key, (struct work){record_time(record, FIELD_DUR), bytes});

    if (group != INTERN_NONE) {
        *(uint32_t *)overlaps_add(&tally->overlaps, record, sizeof group) = group;
        return;
    }

    struct pending *pending = overlaps_add(&tally->overlaps, record, sizeof *pending + key.size);

    *pending = (struct pending){group, (uint32_t)key.size, bytes};
    memcpy(pending->key, key.data, key.size);
}

bool tally_count_waits(struct tally *tally)
{
    struct overlap overlap;
    bool has_waits = false;

    if (!tally->overlaps.are_possible && !tally->is_full)
        return false;
    for (const void *note; (note = overlaps_next(&tally->overlaps, &overlap));) {
        const struct pending *pending = note;
        uint32_t group = *(const uint32_t *)note;

        if (group == INTERN_NONE)
            put_aside(tally, (struct text){pending->key, pending->key_size},
                      (struct work){overlap.dur_ns, pending->bytes, overlap.waited_ns});
        else
            tally->sums[group].waited_ns += overlap.waited_ns;
        has_waits |= overlap.waited_ns > 0;
    }
    return has_waits;
}

static void start_next_round(struct tally *tally)
{
    struct spool waiting = tally->put_aside;

    free_groups(tally);
    tally_init(tally, tally->memory);
    spool_rewind(&waiting);
    for (const struct spool_item *item; (item = spool_next(&waiting));) {
        const struct put_aside *aside = (const void *)item->bytes;
        struct text key = {aside->key, item->size - sizeof *aside};

        if (add_to_group(tally, key, aside->work) == INTERN_NONE)
            put_aside(tally, key, aside->work);
    }
    spool_free(&waiting);
}

bool tally_next(struct tally *tally, struct group *group)
{
    if (tally->next_group == tally->keys.count && tally->is_full)
        start_next_round(tally);
    if (tally->next_group == tally->keys.count)
        return false;
    group->key = intern_text(&tally->keys, tally->next_group);
    group->sums = tally->sums[tally->next_group++];
    spread_start(&tally->meter, group->sums.count, group->sums.total_ns);
    for (size_t left = (size_t)group->sums.count, count; left > 0; left -= count) {
        const int64_t *chunk = durations_next(&tally->durations, &count);

        spread_add(&tally->meter, chunk, count);
    }
    group->spread = spread_finish(&tally->meter);
    return true;
}
