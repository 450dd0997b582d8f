#include "cache.h"

#include "base/alloc.h"
#include "block_ids.h"
#include "memory_tables.h"
#include "values.h"

static void add_count(struct cache_counts *counts, struct cache_count count)
{
    if (!isnan(count.hits + count.misses))
        count.rate = count.hits / (count.hits + count.misses);
    ALLOC_GROW(counts->items, counts->capacity, counts->count + 1);
    counts->items[counts->count++] = count;
}

static void read_table(struct cache_counts *counts, int64_t block, const struct json *table)
{
    int64_t *skipped = &counts->skipped;
    const struct json *header = json_member(table, "header_name");
    const struct json *rows = member_array(table, "row", skipped);

    JSON_EACH_ITEM (row, rows) {
        const struct json *name = json_member(row, "name"), *values = json_member(row, "value");
        struct cache_count count = {block};

        if (!item_count(header) || !json_is(name, JSON_STRING) || !item_count(values)) {
            ++*skipped;
            continue;
        }
        count.name = intern_add(&counts->names, 0, value_text(name, counts->replay->arena));
        count.hits = value_number(value_under(header, values, "hit"), skipped);
        count.misses = value_number(value_under(header, values, "miss"), skipped);
        count.rate = value_number(value_under(header, values, "hit rate(%)"), skipped) / 100;
        add_count(counts, count);
        counts->used += !isnan(counts->items[counts->count - 1].rate);
    }
}

static struct cache_counts read_blocks(const struct replay *replay)
{
    struct cache_counts counts = {replay};
    int64_t ignored = 0; /* The memory page warns of these. */

    for (struct blocks each = blocks_of(replay, FRAME_TABLES, &ignored); blocks_next(&each);) {
        const struct json *tables = json_member(each.entry, "table_detail");

        counts.entries++;
        JSON_EACH_ITEM (table, tables)
            if (json_string_is(json_member(table, "table_name"), "Cache"))
                read_table(&counts, each.id, table);
    }
    return counts;
}

/* Blocks count first, then rows that saw an access. */
static int64_t score_blocks(struct replay *replay)
{
    struct cache_counts counts = read_blocks(replay);

    cache_counts_free(&counts);
    return counts.count ? (counts.entries << 32) + counts.used : counts.skipped > 0;
}

struct cache_counts cache_read_blocks(struct launch *launch)
{
    return read_blocks(launch_best(launch, DETAILS_BLOCKS, score_blocks));
}

/* Takes a set's ranges for its hits or its misses, and returns their number. */
static double read_outcome(struct cache_counts *counts, const struct json *set, int64_t id,
                           bool is_hit)
{
    const struct json *outcome = json_member(set, is_hit ? "Hit" : "Miss");
    const struct json *value = member_array(outcome, "Value", &counts->skipped);
    const struct json *pairs = member_array(outcome, "Address Range", &counts->skipped);

    JSON_EACH_ITEM (pair, pairs) {
        struct cache_range range = {id, is_hit};

        if (item_count(pair) == 2 && value_address(value_of(pair + 1), &range.first) &&
            value_address(value_of(pair + 2), &range.last)) {
            ALLOC_GROW(counts->ranges, counts->range_capacity, counts->range_count + 1);
            counts->ranges[counts->range_count++] = range;
        } else {
            counts->skipped++;
        }
    }
    return value_number(item_count(value) ? value + 1 : NULL, &counts->skipped);
}

static struct cache_counts read_sets(const struct replay *replay)
{
    const struct json *frame = replay_json(replay, FRAME_CACHE_SETS);
    struct cache_counts counts = {json_member(frame, "Cacheline Records") ? replay : NULL};
    const struct json *sets = member_array(frame, "Cacheline Records", &counts.skipped);

    counts.entries = item_count(sets);
    JSON_EACH_ITEM (set, sets) {
        struct cache_count count = {.rate = NAN};

        if (!json_int(json_member(set, "Cacheline Id"), &count.id)) {
            counts.skipped++;
            continue;
        }
        count.hits = read_outcome(&counts, set, count.id, true);
        count.misses = read_outcome(&counts, set, count.id, false);
        counts.used += fmax(count.hits, count.misses) > 0;
        add_count(&counts, count);
    }
    return counts;
}

static int64_t score_sets(struct replay *replay)
{
    struct cache_counts counts = read_sets(replay);

    cache_counts_free(&counts);
    return (counts.replay != NULL) + counts.used;
}

struct cache_counts cache_read_sets(struct launch *launch)
{
    return read_sets(launch_best(launch, "source details *", score_sets));
}

void cache_counts_free(struct cache_counts *counts)
{
    free(counts->items);
    free(counts->ranges);
    intern_free(&counts->names);
}
