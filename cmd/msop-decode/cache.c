/* Hits and misses by block, from the Cache tables of frame type 9. */
#include "cache.h"
#include "base/alloc.h"
#include "blocks.h"
#include "native.h"

struct tally {
    int64_t block;
    uint32_t name;
    double hits, misses, rate;
};

struct tallies {
    struct tally *items;
    size_t count, capacity;
    struct intern names;
    struct readings readings;
};

static struct tally read_values(struct readings *readings, const struct json *header,
                                const struct json *values)
{
    struct tally tally = {.hits = NAN, .misses = NAN, .rate = NAN};
    const struct json *heading = header + 1; /* The first stands over the rows' names. */

    JSON_EACH_ITEM (value, values) {
        if ((heading += heading->span) == header + header->span)
            break;
        if (json_string_is(heading, "hit"))
            tally.hits = reading_of(readings, value);
        else if (json_string_is(heading, "miss"))
            tally.misses = reading_of(readings, value);
        else if (json_string_is(heading, "hit rate(%)"))
            tally.rate = reading_of(readings, value) / 100;
    }
    if (!isnan(tally.hits + tally.misses))
        tally.rate = tally.hits / (tally.hits + tally.misses);
    return tally;
}

static void read_table(struct tallies *tallies, int64_t block, const struct json *table)
{
    const struct json *header = json_member(table, "header_name"),
                      *rows = json_member(table, "row");
    struct buffer scratch = {0};

    readings_expect(&tallies->readings, rows, JSON_ARRAY);
    JSON_EACH_ITEM (row, rows) {
        const struct json *name = json_member(row, "name"), *values = json_member(row, "value");

        if (!readings_count(header) || !json_is(name, JSON_STRING) || !readings_count(values)) {
            tallies->readings.misfits++;
            continue;
        }

        struct tally tally = read_values(&tallies->readings, header, values);

        tally.block = block;
        tally.name = intern_add(&tallies->names, 0, json_text(name, &scratch));
        ALLOC_GROW(tallies->items, tallies->capacity, tallies->count + 1);
        tallies->items[tallies->count++] = tally;
    }
    buffer_free(&scratch);
}

static struct tallies read_tallies(const struct json *blocks)
{
    struct tallies tallies = {0};
    struct block_ids ids = {0};
    struct json_parser parser = {0};

    JSON_EACH_UNFOLDED (entry, blocks, &parser) {
        const struct json *tables = json_member(entry, "table_detail");
        int64_t block = block_of_entry(&ids, json_member(entry, "block_id"));

        JSON_EACH_ITEM (table, tables)
            if (json_string_is(json_member(table, "table_name"), "Cache"))
                read_table(&tallies, block, table);
    }
    json_parser_free(&parser);
    return tallies;
}

static void free_tallies(struct tallies *tallies)
{
    free(tallies->items);
    intern_free(&tallies->names);
}

/* Blocks count first, then rows that saw an access. */
static int64_t score_blocks(struct launch *launch, struct replay *replay)
{
    const struct json *blocks = native_blocks(launch, replay);
    struct tallies tallies = read_tallies(blocks);
    int64_t score = tallies.count ? readings_count(blocks) << 32 : tallies.readings.misfits > 0;

    for (size_t i = 0; i < tallies.count; i++)
        score += !isnan(tallies.items[i].rate);
    free_tallies(&tallies);
    return score;
}

/* For each name: the sums of its counts, with the rate and the block of its worst row. */
static struct tally *add_up(const struct tallies *tallies)
{
    struct tally *totals = alloc_zeroed(tallies->names.count, sizeof *totals);

    for (size_t i = 0; i < tallies->names.count; i++)
        totals[i] = (struct tally){.hits = NAN, .misses = NAN, .rate = INFINITY};
    for (const struct tally *one = tallies->items; one < tallies->items + tallies->count; one++) {
        struct tally *total = &totals[one->name];

        total->hits = reading_sum(total->hits, one->hits);
        total->misses = reading_sum(total->misses, one->misses);
        if (one->rate < total->rate) {
            total->rate = one->rate;
            total->block = one->block;
        }
    }
    return totals;
}

static void write_totals(struct section *section, const struct tallies *tallies)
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
    struct tally *totals = add_up(tallies);
    struct table table;

    table_open(&table, &spec, section->writer);
    for (uint32_t name = 0; name < tallies->names.count; name++) {
        table_text(&table, NAME, intern_text(&tallies->names, name));
        cache_put_counts(&table, totals[name].hits, totals[name].misses);
        reading_put(&table, WORST_RATE, totals[name].rate);
        if (isfinite(totals[name].rate))
            table_int(&table, WORST_BLOCK, totals[name].block);
        table_row(&table);
    }
    table_finish(&table);
    free(totals);
}

static void write_blocks(struct section *section, const struct tallies *tallies)
{
    static const struct column columns[] = {
        [CELL] = {"block", "Block", .key = true},
        [NAME] = {"name", "Cache", .key = true},
        [HITS] = {"hits", "Hits", .merge = "sum", .overlaps = true},
        [MISSES] = {"misses", "Misses", .merge = "sum", .overlaps = true},
        [ACCESSES] = {"accesses", "Accesses", .merge = "sum", .overlaps = true, .detail = true},
        [HIT_RATE] =
            {"hit_rate", "Hit rate", "share", "ratio", {"hits", "accesses"}, .overlaps = true},
    };
    const struct table_spec spec = {"cache", "Caches by block", columns, COUNT_OF(columns),
                                    .detail = !section->is_named};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (const struct tally *one = tallies->items; one < tallies->items + tallies->count; one++) {
        table_int(&table, CELL, one->block);
        table_text(&table, NAME, intern_text(&tallies->names, one->name));
        cache_put_counts(&table, one->hits, one->misses);
        reading_put(&table, HIT_RATE, one->rate);
        table_row(&table);
    }
    table_finish(&table);
    section_start_view(section, "paired-heatmap", "Caches by block", "cache cache_summary");
    writer_members(section->writer, TEXT(",\"cell\":\"block\",\"values\":[\"hits\",\"misses\"],"
                                         "\"selector\":\"name\""));
    if (intern_find(&tallies->names, 0, TEXT("L2 Cache Total")) != INTERN_NONE)
        writer_string(section->writer, "selected", "L2 Cache Total");
    writer_finish(section->writer);
}

void write_cache(struct section *section)
{
    struct launch *launch = section->launch;

    section->replay =
        launch_best(launch, "raw_data roofline memory_detail details *", score_blocks);

    const struct json *blocks = native_blocks(launch, section->replay);
    struct tallies tallies = read_tallies(blocks);

    if (tallies.count) {
        write_totals(section, &tallies);
        write_blocks(section, &tallies);
        section_count(section, "blocks", readings_count(blocks));
        section_count(section, "families", (int64_t)tallies.names.count);
    }
    readings_warn(&tallies.readings, section, "the Cache tables of frame type 9");
    free_tallies(&tallies);
    write_cache_sets(section);
}
