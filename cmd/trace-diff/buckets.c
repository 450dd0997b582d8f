#include "buckets.h"

#include "base/alloc.h"

void buckets_init(struct buckets *buckets, uint32_t traits, size_t memory)
{
    *buckets = (struct buckets){.traits = traits, .unsorted_log = sorter_new(memory)};
    spool_init(&buckets->log, memory);
}

static struct text as_key(const struct traits *traits)
{
    return (struct text){(const char *)traits, sizeof *traits};
}

/* Bounds the number of buckets. The fields of --by are given up last. */
static void drop_detail(struct buckets *buckets, struct traits *traits)
{
    size_t end = buckets->count < 2 * BUCKET_LIMIT ? TRAIT_BY : TRAIT_COUNT;

    for (size_t trait = TRAIT_NAME; trait < end; trait++) {
        if (traits->of[trait] != STRING_ABSENT) {
            traits->of[trait] = STRING_OTHERS;
            buckets->overflowed = true;
        }
    }
}

uint32_t buckets_find(struct buckets *buckets, const struct traits *all)
{
    struct traits traits;

    for (size_t trait = 0; trait < TRAIT_COUNT; trait++)
        traits.of[trait] = buckets->traits & TRAIT_BIT(trait) ? all->of[trait] : 0;
    if (buckets->count >= BUCKET_LIMIT &&
        intern_find(&buckets->keys, 0, as_key(&traits)) == INTERN_NONE)
        drop_detail(buckets, &traits);

    uint32_t index = intern_add(&buckets->keys, 0, as_key(&traits));

    if (index == buckets->count) {
        ALLOC_GROW(buckets->items, buckets->capacity, buckets->count + 1);
        buckets->items[buckets->count++].traits = traits;
    }
    return index;
}

/* Steps nearly always come in order, but those of several processes interleave; hence the sort. */
static void log_step(struct buckets *buckets, size_t index)
{
    struct bucket *bucket = &buckets->items[index];
    struct step_time time = {bucket->step, bucket->step_ns, bucket->step_net_ns, index};

    if (time.ns)
        memcpy(sorter_add(buckets->unsorted_log, (struct sort_key){time.step}, sizeof time), &time,
               sizeof time);
    bucket->step_ns = bucket->step_net_ns = 0;
}

void buckets_add(struct buckets *buckets, uint32_t index, int64_t step, struct amount amount)
{
    struct bucket *bucket = &buckets->items[index];

    amount_add(&bucket->amount, amount);
    if (bucket->traits.of[TRAIT_SCOPE] == SCOPE_STEP) {
        if (step != bucket->step)
            log_step(buckets, index);
        bucket->step = step;
        bucket->step_ns += amount.ns;
        bucket->step_net_ns += amount_net(amount);
    }
}

void buckets_finish(struct buckets *buckets)
{
    for (size_t i = 0; i < buckets->count; i++)
        log_step(buckets, i);
    for (const struct sorted_item *item; (item = sorter_next(buckets->unsorted_log));)
        memcpy(spool_add(&buckets->log, sizeof(struct step_time)), item->bytes,
               sizeof(struct step_time));
    sorter_free(buckets->unsorted_log);
    intern_free(&buckets->keys);
}
