#include "ranking.h"

#include "kernels/stem.h"

static void add_bucket(struct ranking *ranking, uint32_t row, struct text name,
                       const struct bucket *bucket)
{
    uint32_t id = intern_add(&ranking->names, row, name);

    if (id == ranking->count) {
        ALLOC_GROW(ranking->entries, ranking->capacity, ranking->count + 1);
        ranking->entries[ranking->count++] =
            (struct entry){row, intern_text(&ranking->names, id), .costliest = bucket};
    }

    struct entry *entry = &ranking->entries[id];

    amount_add(&entry->amount, bucket->amount);
    if (amount_net(bucket->amount) > amount_net(entry->costliest->amount))
        entry->costliest = bucket;
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;

    if (a->row != b->row)
        return a->row < b->row ? -1 : 1;
    if (amount_net(a->amount) != amount_net(b->amount))
        return amount_net(a->amount) > amount_net(b->amount) ? -1 : 1;
    return text_compare(a->name, b->name);
}

static void put_in_order(struct ranking *ranking, size_t rows)
{
    if (ranking->count)
        qsort(ranking->entries, ranking->count, sizeof *ranking->entries, compare_entries);
    ranking->starts = alloc_zeroed(rows + 1, sizeof *ranking->starts);
    for (size_t i = 0; i < ranking->count; i++)
        ranking->starts[ranking->entries[i].row + 1]++;
    for (size_t row = 0; row < rows; row++)
        ranking->starts[row + 1] += ranking->starts[row];
}

void ranking_make(struct ranking *ranking, const struct breakdown *breakdown,
                  const struct comparison *comparison, size_t side, enum trait trait, bool by_stem)
{
    const struct run *run = &comparison->runs[side];
    const struct buckets *buckets = &run->buckets[breakdown->bucketing];
    struct buffer scratch = {0};

    *ranking = (struct ranking){0};
    for (size_t i = 0; i < buckets->count; i++) {
        struct text name = run_text(run, &buckets->items[i], trait);
        uint32_t row = breakdown->row_of_bucket[side][i];

        if (row != NO_ROW && name.size)
            add_bucket(ranking, row, by_stem ? kernel_stem(name, &scratch) : name,
                       &buckets->items[i]);
    }
    put_in_order(ranking, breakdown->count);
    buffer_free(&scratch);
}

struct text ranking_commonest(const struct ranking *ranking, size_t row)
{
    struct entries entries = ranking_of(ranking, row);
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
