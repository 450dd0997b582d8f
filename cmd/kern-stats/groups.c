#include "groups.h"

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
void groups_init(struct groups *groups, size_t memory)
{
    *groups = (struct groups){.memory = memory, .meter.memory = memory / 8 * 3};
    overlaps_init(&groups->overlaps, WITHIN_STREAMS, memory / 32);
    durations_init(&groups->durations, memory / 8);
    spool_init(&groups->put_aside, SPOOL_MEMORY);
}

static void free_groups(struct groups *groups)
{
    intern_free(&groups->keys);
    free(groups->sums);
    overlaps_free(&groups->overlaps);
    durations_free(&groups->durations);
    spread_meter_free(&groups->meter);
}

void groups_free(struct groups *groups)
{
    free_groups(groups);
    spool_free(&groups->put_aside);
}

/* INTERN_NONE if there is no room for it in this round. */
static uint32_t find_group(struct groups *groups, struct text key)
{
    size_t known = groups->keys.count;

    if (groups->is_full)
        return intern_find(&groups->keys, 0, key);

    uint32_t group = intern_add(&groups->keys, 0, key);

    if (group == known) {
        size_t used = groups->keys.strings.size + known * GROUP_OVERHEAD;

        ALLOC_GROW(groups->sums, groups->sums_capacity, known + 1);
        groups->sums[group].bytes = NO_SIZE;
        groups->is_full = used > groups->memory / 2 && used > SMALLEST_KEY_MEMORY;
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

static void add_to_group(struct groups *groups, uint32_t group, struct work work)
{
    sums_add(&groups->sums[group], work);
    durations_add(&groups->durations, group, work.dur_ns);
}

static void put_aside(struct groups *groups, struct text key, struct work work)
{
    struct put_aside *aside = spool_add(&groups->put_aside, sizeof *aside + key.size);

    aside->work = work;
    memcpy(aside->key, key.data, key.size);
}

void groups_add(struct groups *groups, struct grouping *grouping, const struct record *record,
                int64_t bytes)
{
    uint32_t *known = model_memo_find(&groups->known_groups, record, grouping->known_fields);

    if (*known == MEMO_NONE || !grouping->goes_by_model)
        *known = find_group(groups, grouping_key(grouping, record));

    uint32_t group = *known;

    if (group != INTERN_NONE) {
        add_to_group(groups, group, (struct work){record_time(record, FIELD_DUR), bytes});
        *(uint32_t *)overlaps_add(&groups->overlaps, record, sizeof group) = group;
        return;
    }

    struct text key = grouping_key(grouping, record);
    struct pending *pending = overlaps_add(&groups->overlaps, record, sizeof *pending + key.size);

    *pending = (struct pending){group, (uint32_t)key.size, bytes};
    memcpy(pending->key, key.data, key.size);
}

bool groups_count_waits(struct groups *groups)
{
    struct overlap overlap;
    bool has_waits = false;

    if (!groups->overlaps.are_possible && !groups->is_full)
        return false;
    for (const void *note; (note = overlaps_next(&groups->overlaps, &overlap));) {
        const struct pending *pending = note;
        uint32_t group = *(const uint32_t *)note;

        if (group == INTERN_NONE)
            put_aside(groups, (struct text){pending->key, pending->key_size},
                      (struct work){overlap.dur_ns, pending->bytes, overlap.waited_ns});
        else
            groups->sums[group].waited_ns += overlap.waited_ns;
        has_waits |= overlap.waited_ns > 0;
    }
    return has_waits;
}

static void start_next_round(struct groups *groups)
{
    struct spool waiting = groups->put_aside;

    free_groups(groups);
    groups_init(groups, groups->memory);
    spool_rewind(&waiting);
    for (const struct spool_item *item; (item = spool_next(&waiting));) {
        const struct put_aside *aside = (const void *)item->bytes;
        struct text key = {aside->key, item->size - sizeof *aside};
        uint32_t group = find_group(groups, key);

        if (group == INTERN_NONE)
            put_aside(groups, key, aside->work);
        else
            add_to_group(groups, group, aside->work);
    }
    spool_free(&waiting);
}

bool groups_next(struct groups *groups, struct group *group)
{
    if (groups->next_group == groups->keys.count && groups->is_full)
        start_next_round(groups);
    if (groups->next_group == groups->keys.count)
        return false;
    group->key = intern_text(&groups->keys, groups->next_group);
    group->sums = groups->sums[groups->next_group++];
    spread_start(&groups->meter, group->sums.count, group->sums.total_ns);
    for (size_t left = (size_t)group->sums.count, count; left > 0; left -= count) {
        const int64_t *chunk = durations_next(&groups->durations, &count);

        spread_add(&groups->meter, chunk, count);
    }
    group->spread = spread_finish(&groups->meter);
    return true;
}
