/* Frame type 14: hits and misses of each L2 set, and the instructions behind them. */
#include "cache.h"

static const struct json *sets_of(struct launch *launch, const struct replay *replay)
{
    return json_member(replay_json(launch, replay, FRAME_CACHE_SETS), "Cacheline Records");
}

/* `outcome` is "Hit" or "Miss". */
static double count_of(struct readings *readings, const struct json *set, const char *outcome)
{
    const struct json *pair = json_member(json_member(set, outcome), "Value");

    readings_expect(readings, pair, JSON_ARRAY);
    return reading_of(readings, readings_count(pair) ? pair + 1 : NULL);
}

static int64_t count_busy_sets(struct readings *readings, const struct json *sets)
{
    int64_t busy = 0;

    readings_expect(readings, sets, JSON_ARRAY);
    JSON_EACH_ITEM (set, sets) {
        readings->misfits += isnan(reading_member(&(struct readings){0}, set, "Cacheline Id")) != 0;
        busy += fmax(count_of(readings, set, "Hit"), count_of(readings, set, "Miss")) > 0;
    }
    return busy;
}

static int64_t score_sets(struct launch *launch, struct replay *replay)
{
    const struct json *sets = sets_of(launch, replay);

    return (sets != NULL) + count_busy_sets(&(struct readings){0}, sets);
}

static void write_sets(struct section *section, const struct json *sets)
{
    static const struct column columns[] = {
        [CELL] = {"set", "Set", .key = true},
        [HITS] = {"hits", "Hits", .merge = "sum"},
        [MISSES] = {"misses", "Misses", .merge = "sum"},
        [ACCESSES] = {"accesses", "Accesses", .merge = "sum", .detail = true},
        [HIT_RATE] = {"hit_rate", "Hit rate", "share", "ratio", {"hits", "accesses"}},
    };
    const struct table_spec spec = {"cache_sets",
                                    "L2 sets, as modelled in software",
                                    columns,
                                    COUNT_OF(columns),
                                    .sort = {"misses"},
                                    .top = 10,
                                    .detail = !section->is_named && section->is_available};
    struct readings counted_before = {0};
    struct table table;

    table_open(&table, &spec, section->writer);
    JSON_EACH_ITEM (set, sets) {
        double id = reading_member(&counted_before, set, "Cacheline Id");

        if (isnan(id))
            continue;
        reading_put(&table, CELL, id);
        cache_put_counts(&table, count_of(&counted_before, set, "Hit"),
                         count_of(&counted_before, set, "Miss"));
        table_row(&table);
    }
    table_finish(&table);
}

enum { OUTCOME = CELL + 1, FIRST, LAST };

static bool put_address(struct table *table, size_t column, const struct json *value)
{
    char text[NUMBER_SIZE];
    uint64_t address;

    if (!value_address(value_of(value), &address))
        return false;
    snprintf(text, sizeof text, "0x%08llx", (unsigned long long)address);
    table_text(table, column, text_of(text));
    return true;
}

static void write_outcome(struct table *table, struct readings *readings, const struct json *set,
                          bool is_hit)
{
    const struct json *outcome = json_member(set, is_hit ? "Hit" : "Miss");
    const struct json *ranges = json_member(outcome, "Address Range");
    int64_t id;

    readings_expect(readings, ranges, JSON_ARRAY);
    JSON_EACH_ITEM (range, ranges) {
        if (!json_int(json_member(set, "Cacheline Id"), &id) || readings_count(range) != 2 ||
            !put_address(table, FIRST, range + 1) || !put_address(table, LAST, range + 2)) {
            readings->misfits++;
            continue;
        }
        table_int(table, CELL, id);
        table_text(table, OUTCOME, is_hit ? TEXT("hits") : TEXT("misses"));
        table_row(table);
    }
}

static void write_ranges(struct section *section, struct readings *readings,
                         const struct json *sets)
{
    static const struct column columns[] = {
        [CELL] = {"set", "Set", .key = true},
        [OUTCOME] = {"outcome", "Outcome", .key = true},
        [FIRST] = {"first", "First address", .key = true},
        [LAST] = {"last", "Last address", .help = "of the instructions responsible; inclusive"},
    };
    const struct table_spec spec = {
        "cache_set_ranges", "Instructions behind each L2 set", columns, COUNT_OF(columns),
        .top = 10,          .detail = !section->is_named};
    struct table table;

    table_open(&table, &spec, section->writer);
    JSON_EACH_ITEM (set, sets) {
        write_outcome(&table, readings, set, true);
        write_outcome(&table, readings, set, false);
    }
    table_finish(&table);
}

void write_cache_sets(struct section *section)
{
    const struct replay *replay = launch_best(section->launch, "source details *", score_sets);
    const struct json *sets = sets_of(section->launch, replay);
    struct readings readings = {0};

    if (count_busy_sets(&readings, sets)) {
        if (!section->is_available)
            section->replay = replay;
        write_sets(section, sets);
        write_ranges(section, &readings, sets);
        section_start_view(section, "paired-heatmap", "L2 by set", "cache_sets cache_set_ranges");
        writer_members(
            section->writer,
            TEXT(",\"cell\":\"set\",\"values\":[\"hits\",\"misses\"],"
                 "\"link\":{\"value\":\"outcome\",\"first\":\"first\",\"last\":\"last\"}"));
        writer_finish(section->writer);
        section_count(section, "sets", readings_count(sets));
    } else if (sets && !section->is_available) {
        section_explain(section, "the counts of every L2 set are zero");
    }
    readings_warn(&readings, section, "frame type 14");
}
