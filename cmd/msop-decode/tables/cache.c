/* The cache page: hits and misses by block, and by L2 set. */
#include "../read/cache.h"
#include "base/alloc.h"
#include "section_writers.h"

/* The tables of counts share these columns. */
enum { ID, NAME, HITS, MISSES, ACCESSES, HIT_RATE, WORST_RATE, WORST_BLOCK };

static void put_counts(struct table *table, const struct cache_count *count, double rate)
{
    put_number(table, HITS, count->hits);
    put_number(table, MISSES, count->misses);
    put_number(table, ACCESSES, count->hits + count->misses);
    put_number(table, HIT_RATE, rate);
}

static void write_counts(struct section *section, const struct table_spec *spec,
                         const struct cache_counts *counts)
{
    struct table table;

    table_open(&table, spec, section->writer);
    for (const struct cache_count *one = counts->items; one < counts->items + counts->count;
         one++) {
        table_int(&table, ID, one->id);
        if (counts->names.count)
            table_text(&table, NAME, intern_text(&counts->names, one->name));
        put_counts(&table, one, one->rate);
        table_row(&table);
    }
    table_finish(&table);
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
    static const struct column columns[] = {
        [NAME] = {"name", "Cache", .key = true},
        [HITS] = {"hits", "Hits", .merge = "sum", .overlaps = true},
        [MISSES] = {"misses", "Misses", .merge = "sum", .overlaps = true},
        [ACCESSES] = {"accesses", "Accesses", .merge = "sum", .overlaps = true, .detail = true},
        [HIT_RATE] = {"hit_rate", "Hit rate", "share"},
        [WORST_RATE] = {"worst_hit_rate", "Worst", "share", .help = "the lowest rate of any block"},
        [WORST_BLOCK] = {"worst_block", "In block"},
    };
    static const struct table_spec spec = {"cache_summary", "Caches", columns, COUNT_OF(columns)};
    struct cache_count *totals = add_up(counts);
    struct table table;

    table_open(&table, &spec, section->writer);
    for (uint32_t name = 0; name < counts->names.count; name++) {
        table_text(&table, NAME, intern_text(&counts->names, name));
        put_counts(&table, &totals[name],
                   totals[name].hits / (totals[name].hits + totals[name].misses));
        put_number(&table, WORST_RATE, totals[name].rate);
        if (isfinite(totals[name].rate))
            table_int(&table, WORST_BLOCK, totals[name].id);
        table_row(&table);
    }
    table_finish(&table);
    free(totals);
}

static void write_blocks(struct section *section, const struct cache_counts *counts)
{
    static const struct column columns[] = {
        [ID] = {"block", "Block", .key = true},
        [NAME] = {"name", "Cache", .key = true},
        [HITS] = {"hits", "Hits", .merge = "sum", .overlaps = true},
        [MISSES] = {"misses", "Misses", .merge = "sum", .overlaps = true},
        [ACCESSES] = {"accesses", "Accesses", .merge = "sum", .overlaps = true, .detail = true},
        [HIT_RATE] =
            {"hit_rate", "Hit rate", "share", "ratio", {"hits", "accesses"}, .overlaps = true},
    };
    const struct table_spec spec = {"cache", "Caches by block", columns, COUNT_OF(columns),
                                    .detail = !section->is_named};

    write_counts(section, &spec, counts);
    section_start_view(section, "paired-heatmap", "Caches by block", "cache cache_summary", "");
    writer_members(section->writer, TEXT(",\"cell\":\"block\",\"values\":[\"hits\",\"misses\"],"
                                         "\"selector\":\"name\""));
    if (intern_find(&counts->names, 0, TEXT("L2 Cache Total")) != INTERN_NONE)
        writer_string(section->writer, "selected", "L2 Cache Total");
    writer_finish(section->writer);
}

static void write_ranges(struct section *section, const struct cache_counts *counts)
{
    enum { SET, OUTCOME, FIRST, LAST };
    static const struct column columns[] = {
        [SET] = {"set", "Set", .key = true},
        [OUTCOME] = {"outcome", "Outcome", .key = true},
        [FIRST] = {"first", "First address", .key = true},
        [LAST] = {"last", "Last address", .help = "of the instructions responsible; inclusive"},
    };
    const struct table_spec spec = {
        "cache_set_ranges", "Instructions behind each L2 set", columns, COUNT_OF(columns),
        .top = 10,          .detail = !section->is_named};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < counts->range_count; i++) {
        table_int(&table, SET, counts->ranges[i].set);
        put_string(&table, OUTCOME, counts->ranges[i].is_hit ? "hits" : "misses");
        put_address(&table, FIRST, counts->ranges[i].first);
        put_address(&table, LAST, counts->ranges[i].last);
        table_row(&table);
    }
    table_finish(&table);
}

static void write_sets(struct section *section, const struct cache_counts *counts)
{
    static const struct column columns[] = {
        [ID] = {"set", "Set", .key = true},
        [HITS] = {"hits", "Hits", .merge = "sum"},
        [MISSES] = {"misses", "Misses", .merge = "sum"},
        [ACCESSES] = {"accesses", "Accesses", .merge = "sum", .detail = true},
        [HIT_RATE] = {"hit_rate", "Hit rate", "share", "ratio", {"hits", "accesses"}},
    };
    struct table_spec spec = {"cache_sets",
                              "L2 sets, as modelled in software",
                              columns,
                              COUNT_OF(columns),
                              .sort = {"misses"},
                              .top = 10};

    spec.detail = !section->is_named && section->is_available;
    write_counts(section, &spec, counts);
    write_ranges(section, counts);
    section_start_view(section, "paired-heatmap", "L2 by set", "cache_sets cache_set_ranges",
                       "cell=set");
    writer_json(section->writer, "values", TEXT("[\"hits\",\"misses\"]"));
    writer_json(section->writer, "link",
                TEXT("{\"value\":\"outcome\",\"first\":\"first\",\"last\":\"last\"}"));
    writer_finish(section->writer);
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
        section_explain(section, "the counts of every L2 set are zero");
    }
    section_warn_of_skipped(section, "frame type 14", sets.skipped);
    cache_counts_free(&blocks);
    cache_counts_free(&sets);
}
