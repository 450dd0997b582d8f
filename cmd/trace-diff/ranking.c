#include "ranking.h"

#include "kernels/stem.h"

static void add_bucket(struct ranking *ranking, uint32_t list, struct text name,
                       const struct bucket *bucket)
{
    uint32_t id = intern_add(&ranking->names, list, name);

    if (id == ranking->count) {
        ALLOC_GROW(ranking->entries, ranking->capacity, ranking->count + 1);
        ranking->entries[ranking->count++] =
            (struct entry){list, intern_text(&ranking->names, id), .costliest = bucket};
    }

    struct entry *entry = &ranking->entries[id];

    amount_add(&entry->amount, bucket->amount);
    if (amount_net(bucket->amount) > amount_net(entry->costliest->amount))
        entry->costliest = bucket;
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;

    if (a->list != b->list)
        return a->list < b->list ? -1 : 1;
    if (amount_net(a->amount) != amount_net(b->amount))
        return amount_net(a->amount) > amount_net(b->amount) ? -1 : 1;
    return text_compare(a->name, b->name);
}

static void put_in_order(struct ranking *ranking, size_t lists)
{
    if (ranking->count)
        qsort(ranking->entries, ranking->count, sizeof *ranking->entries, compare_entries);
    ranking->starts = alloc_zeroed(lists + 1, sizeof *ranking->starts);
    for (size_t i = 0; i < ranking->count; i++)
        ranking->starts[ranking->entries[i].list + 1]++;
    for (size_t list = 0; list < lists; list++)
        ranking->starts[list + 1] += ranking->starts[list];
}

struct ranking ranking_make(const struct breakdown *breakdown, const struct comparison *comparison,
                            enum trait trait, bool by_stem)
{
    struct ranking ranking = {0};
    struct buffer scratch = {0};

    for (uint32_t side = 0; side < SIDE_COUNT; side++) {
        const struct run *run = &comparison->runs[side];
        const struct buckets *buckets = &run->buckets[breakdown->bucketing];

        for (size_t i = 0; i < buckets->count; i++) {
            struct text name = run_text(run, &buckets->items[i], trait);
            uint32_t row = breakdown->row_of_bucket[side][i];

            if (row != NO_ROW && name.size)
                add_bucket(&ranking, row * SIDE_COUNT + side,
                           by_stem ? kernel_stem(name, &scratch) : name, &buckets->items[i]);
        }
    }
    put_in_order(&ranking, breakdown->count * SIDE_COUNT);
    buffer_free(&scratch);
    return ranking;
}

struct text ranking_commonest(const struct ranking *ranking, size_t row, size_t side)
{
    struct entries entries = ranking_of(ranking, row, side);
    const struct entry *commonest = entries.items;

    for (size_t i = 1; i < entries.count; i++)
        if (entries.items[i].amount.count > commonest->amount.count)
            commonest = &entries.items[i];
    return commonest ? commonest->name : TEXT("");
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->entries);
    free(ranking->starts);
    intern_free(&ranking->names);
}
