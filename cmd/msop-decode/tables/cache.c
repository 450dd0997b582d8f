/* The cache page: hits and misses by block, and by L2 set. */
#include "../read/cache.h"
#include "base/alloc.h"
#include "section_writers.h"

static void put_counts(struct rows *rows, const struct cache_count *count, bool overlaps)
{
    PUT(rows, cell_of_number(count->hits), "hits", "Hits", .merge = "sum", .overlaps = overlaps);
    PUT(rows, cell_of_number(count->misses), "misses", "Misses", .merge = "sum",
        .overlaps = overlaps);
    PUT(rows, cell_of_number(count->hits + count->misses), "accesses", "Accesses", .merge = "sum",
        .overlaps = overlaps, .detail = true);
}

/* A row for each cache of each block, or for each L2 set. */
static void write_counts(struct rows rows, const struct cache_counts *counts, bool of_blocks)
{
    for (size_t i = 0; i < counts->count; i++) {
        const struct cache_count *one = &counts->items[i];

        if (of_blocks) {
            PUT(&rows, cell_of_int(one->id), "block", "Block", .key = true);
            PUT(&rows, cell_of_text(intern_text(&counts->names, one->name)), "name", "Cache",
                .key = true);
        } else {
            PUT(&rows, cell_of_int(one->id), "set", "Set", .key = true);
        }
        put_counts(&rows, one, of_blocks);
        PUT(&rows, cell_of_number(one->rate), "hit_rate", "Hit rate", "share", "ratio",
            {"hits", "accesses"}, .overlaps = of_blocks);
        rows_next(&rows);
    }
    rows_finish(&rows);
}

/* For each name: the sums of its counts, with the rate and the block of its worst row. */
static struct cache_count *add_up(const struct cache_counts *counts)
{
    struct cache_count *totals = alloc_zeroed(counts->names.count, sizeof *totals);

    for (size_t i = 0; i < counts->names.count; i++)
        totals[i] = (struct cache_count){.hits = NAN, .misses = NAN, .rate = INFINITY};
    for (const struct cache_count *one = counts->items; one < counts->items + counts->count;
         one++) {
        struct cache_count *total = &totals[one->name];

        total->hits = sum_of_known(total->hits, one->hits);
        total->misses = sum_of_known(total->misses, one->misses);
        if (one->rate < total->rate) {
            total->rate = one->rate;
            total->id = one->id;
        }
    }
    return totals;
}

static void write_totals(struct section *section, const struct cache_counts *counts)
{
    struct rows rows = {section->writer, {"cache_summary", "Caches"}};
    struct cache_count *totals = add_up(counts);

    for (uint32_t name = 0; name < counts->names.count; name++) {
        const struct cache_count *total = &totals[name];

        PUT(&rows, cell_of_text(intern_text(&counts->names, name)), "name", "Cache", .key = true);
        put_counts(&rows, total, true);
        PUT(&rows, cell_of_number(total->hits / (total->hits + total->misses)), "hit_rate",
            "Hit rate", "share");
        PUT(&rows, cell_of_number(total->rate), "worst_hit_rate", "Worst", "share",
            .help = "the lowest rate of any block");
        PUT(&rows, cell_if(isfinite(total->rate), cell_of_int(total->id)), "worst_block",
            "In block");
        rows_next(&rows);
    }
    rows_finish(&rows);
    free(totals);
}

static void write_blocks(struct section *section, const struct cache_counts *counts)
{
    struct rows rows = {section->writer,
                        {"cache", "Caches by block", .detail = !section->is_named}};

    write_counts(rows, counts, true);
    section_start_view(section, "paired-heatmap", "Caches by block", "cache cache_summary",
                       "cell=block values=[\"hits\",\"misses\"] selector=name");
    if (intern_find(&counts->names, 0, TEXT("L2 Cache Total")) != INTERN_NONE)
        writer_string(section->writer, "selected", "L2 Cache Total");
    writer_finish(section->writer);
}

static void put_range(struct rows *rows, struct cache_range range)
{
    PUT(rows, cell_of_int(range.set), "set", "Set", .key = true);
    PUT(rows, cell_of_string(range.is_hit ? "hits" : "misses"), "outcome", "Outcome", .key = true);
    PUT(rows, rows_address(rows, range.first), "first", "First address", .key = true);
    PUT(rows, rows_address(rows, range.last), "last", "Last address",
        .help = "of the instructions responsible; inclusive");
}

static void write_sets(struct section *section, const struct cache_counts *counts)
{
    struct rows sets = {section->writer,
                        {"cache_sets", "L2 sets, as modelled in software", .sort = {"misses"},
                         .top = 10, .detail = !section->is_named && section->is_available}};
    struct rows ranges = {section->writer,
                          {"cache_set_ranges", "Instructions behind each L2 set", .top = 10,
                           .detail = !section->is_named}};

    write_counts(sets, counts, false);
    for (size_t i = 0; i < counts->range_count; i++) {
        put_range(&ranges, counts->ranges[i]);
        rows_next(&ranges);
    }
    put_range(&ranges, (struct cache_range){0}); /* The table is written even if empty. */
    rows_finish(&ranges);
    section_view(section, "paired-heatmap", "L2 by set", "cache_sets cache_set_ranges",
                 "cell=set values=[\"hits\",\"misses\"] "
                 "link={\"value\":\"outcome\",\"first\":\"first\",\"last\":\"last\"}");
}

void write_cache(struct section *section)
{
    struct cache_counts blocks = cache_read_blocks(section->launch);
    struct cache_counts sets = cache_read_sets(section->launch);

    section->replay = blocks.count ? blocks.replay : sets.replay;
    if (blocks.count) {
        write_totals(section, &blocks);
        write_blocks(section, &blocks);
        section_count(section, "blocks", blocks.entries);
        section_count(section, "families", (int64_t)blocks.names.count);
    }
    section_warn_of_skipped(section, "the Cache tables of frame type 9", blocks.skipped);
    if (sets.used) {
        write_sets(section, &sets);
        section_count(section, "sets", sets.entries);
    } else if (sets.replay) {
        section->reason = "the counts of every L2 set are zero";
    }
    section_warn_of_skipped(section, "frame type 14", sets.skipped);
    cache_counts_free(&blocks);
    cache_counts_free(&sets);
}
