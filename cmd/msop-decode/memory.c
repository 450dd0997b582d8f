/* Frame type 8: traffic on each path between memories, and how busy the units at their ends are. */
#include "base/alloc.h"
#include "base/intmap.h"
#include "blocks.h"
#include "chip.h"
#include "durations.h"
#include "loads.h"
#include "native.h"
#include "operation.h"
#include "readings.h"

/* One path of one block; or of all, with sums for the first two figures. */
struct traffic {
    int64_t block, path;
    double requests, bandwidth, peak;
    bool is_theoretical;

    double most_bandwidth, bytes;
    int64_t measured; /* blocks with a bandwidth */
};

struct traffic_list {
    struct traffic *items;
    size_t count, capacity;
};

struct memory {
    struct section *section;
    const struct json *entries;
    struct json_parser parser; /* of one entry */
    bool is_early;             /* ratios are fractions, and bandwidth has no known unit */
    enum basis basis;          /* the time that a bandwidth is over */
    struct traffic_list by_block, totals;
    struct readings readings;
};

static const struct {
    const char *key, *node;
} units[] = {{"Cube", "Cube"}, {"Vector", "Vector"}, {"Vector1", "Vector" CHIP_SECOND}};

static const struct json *entries_of(struct launch *launch, const struct replay *replay)
{
    return json_member(replay_json(launch, replay, FRAME_PATHS), "core_memory_map");
}

/* Blocks count first, then paths in use. A frame that is merely there may still earn a warning. */
static int64_t score(struct launch *launch, struct replay *replay)
{
    const struct frames *frames = replay_frames(launch, replay);
    const struct json *entries = entries_of(launch, replay);
    int64_t blocks = readings_count(entries ? entries : native_blocks(launch, replay));
    int64_t used = frames ? frames->of[FRAME_PATHS].present + frames->of[FRAME_TABLES].present : 0;
    struct readings ignored = {0};
    struct json_parser parser = {0};

    JSON_EACH_UNFOLDED (entry, entries, &parser) {
        const struct json *paths = json_member(entry, "memory_unit");

        JSON_EACH_ITEM (path, paths)
            used += reading_member(&ignored, path, "request") > 0;
    }
    json_parser_free(&parser);
    return (blocks << 32) + used;
}

/* Early files say nothing of the units, and hold bare numbers where later ones hold strings. */
static bool is_early(const struct json *entry)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (json_member(entry, units[i].key))
            return false;
    return json_is(json_member(json_member(entry, "L2cache"), "hit_ratio"), JSON_NUMBER);
}

static double share_of(struct memory *memory, const struct json *object, const char *key)
{
    return reading_member(&memory->readings, object, key) / (memory->is_early ? 1 : 100);
}

static bool is_theoretical(const struct json *path)
{
    return value_of(json_member(path, "bandwidth_suffix")).size ||
           value_of(json_member(path, "request_suffix")).size ||
           value_of(json_member(path, "requests_suffix")).size;
}

static void append(struct traffic_list *list, struct traffic traffic)
{
    ALLOC_GROW(list->items, list->capacity, list->count + 1);
    list->items[list->count++] = traffic;
}

static void read_path(struct memory *memory, int64_t block, const struct json *path)
{
    struct traffic traffic = {block, .is_theoretical = is_theoretical(path)};

    if (!json_int(json_member(path, "memory_path"), &traffic.path)) {
        memory->readings.misfits++;
        return;
    }
    traffic.requests = reading_member(&memory->readings, path, "request");
    traffic.bandwidth = reading_member(&memory->readings, path, "bandwidth");
    traffic.peak = share_of(memory, path, "peak_ratio");
    append(&memory->by_block, traffic);
}

static void read_paths(struct memory *memory)
{
    struct block_ids ids = {0};

    readings_expect(&memory->readings, memory->entries, JSON_ARRAY);
    JSON_EACH_UNFOLDED (entry, memory->entries, &memory->parser) {
        const struct json *paths = json_member(entry, "memory_unit");
        int64_t block = block_of_entry(&ids, json_member(entry, "core_no"));

        memory->is_early |= is_early(entry);
        readings_expect(&memory->readings, entry, JSON_OBJECT);
        readings_expect(&memory->readings, paths, JSON_ARRAY);
        JSON_EACH_ITEM (path, paths)
            read_path(memory, block, path);
    }
}

/* A bandwidth is over the task's time for a mix kernel, and otherwise over the block's. */
static void find_bytes(struct memory *memory)
{
    const double gib = 1 << 30;
    struct launch *launch = memory->section->launch;
    const struct replay *replay = memory->section->replay;
    bool is_mix = operation_is_mix(launch, replay);
    struct durations durations;
    int64_t nanos;
    double task_ns = operation_duration(launch, replay, &nanos) ? (double)nanos : NAN;

    memory->basis = is_mix ? OF_TASK : OF_BLOCK;
    durations_read(&durations, launch, replay);
    for (size_t i = 0; i < memory->by_block.count; i++) {
        struct traffic *one = &memory->by_block.items[i];
        double over_ns = is_mix ? task_ns : durations_on(&durations, one->block, TEXT(""));

        one->bytes = memory->is_early ? NAN : one->bandwidth * gib * over_ns / 1e9;
    }
    durations_free(&durations);
}

static void add_up(struct memory *memory)
{
    struct intmap places = {0}; /* among the totals, from 1 */

    for (size_t i = 0; i < memory->by_block.count; i++) {
        const struct traffic *one = &memory->by_block.items[i];
        int64_t *place = intmap_add(&places, (uint64_t)one->path);

        if (*place == 0) {
            append(&memory->totals, (struct traffic){0, one->path, NAN, NAN, NAN, false, NAN, 0});
            *place = (int64_t)memory->totals.count;
        }

        struct traffic *total = &memory->totals.items[*place - 1];

        total->requests = reading_sum(total->requests, one->requests);
        total->bandwidth = reading_sum(total->bandwidth, one->bandwidth);
        total->bytes += one->bytes;
        total->measured += !isnan(one->bandwidth);
        total->most_bandwidth = fmax(total->most_bandwidth, one->bandwidth);
        total->peak = fmax(total->peak, one->peak);
        total->is_theoretical |= one->is_theoretical;
    }
    intmap_free(&places);
}

/* Both tables of paths have these columns, less those that mean nothing there. */
enum {
    BLOCK,
    PATH,
    FROM,
    TO,
    REQUESTS,
    BYTES,
    BANDWIDTH,
    MOST_BANDWIDTH,
    PEAK,
    THEORETICAL,
    BASIS,
    UNKNOWN_UNIT
};

static void put_traffic(struct table *table, const struct traffic *traffic)
{
    const char *from, *to;

    table_int(table, BLOCK, traffic->block);
    table_int(table, PATH, traffic->path);
    if (chip_path_ends(traffic->path, &from, &to)) {
        table_text(table, FROM, text_of(from));
        table_text(table, TO, text_of(to));
    }
    reading_put(table, REQUESTS, traffic->requests);
    reading_put(table, BYTES, round(traffic->bytes));
    reading_put(table, BANDWIDTH, traffic->bandwidth / (double)number_max(traffic->measured, 1));
    reading_put(table, MOST_BANDWIDTH, traffic->most_bandwidth);
    reading_put(table, PEAK, traffic->peak);
    if (traffic->is_theoretical)
        table_truth(table, THEORETICAL, true);
}

static void write_traffic(struct memory *memory, const struct traffic_list *list)
{
    bool is_total = list == &memory->totals, is_named = memory->section->is_named;
    const char *unit = memory->is_early ? NULL : "GiB/s";
    const struct column columns[] = {
        [BLOCK] = {is_total ? NULL : "block", "Block", .key = true},
        [PATH] = {"path", "Path", .key = true},
        [FROM] = {"from", "From"},
        [TO] = {"to", "To"},
        [REQUESTS] = {"requests", "Requests", .merge = "sum", .overlaps = true,
                      .help = "their size differs from path to path"},
        [BYTES] = {is_total ? "bytes" : NULL, "Moved", "bytes", "sum", .overlaps = true,
                   .help = "each block's bandwidth times the time that it is over"},
        [BANDWIDTH] = {"bandwidth", is_total ? "Mean" : "Bandwidth", unit,
                       .help = "the bandwidth of one block"},
        [MOST_BANDWIDTH] = {is_total ? "max_bandwidth" : NULL, "Most", unit,
                            .help = "the bandwidth of the fastest block"},
        [PEAK] = {"peak", "Of peak", "share",
                  .help = is_total ? "the closest that a block comes to the path's limit"
                                   : "the bandwidth as a share of the path's limit"},
        [THEORETICAL] = {"theoretical", "Theoretical", .help = "worked out, and not measured"},
        [BASIS] = {is_total ? "basis" : NULL, "Over", .help = "the time that the bandwidth is over",
                   .detail = true},
        [UNKNOWN_UNIT] = {is_total && !unit ? "unknown_unit" : NULL, "Unknown unit",
                          .detail = true},
    };
    struct table_spec spec = {"memory_paths", "Memory paths by block", columns, COUNT_OF(columns),
                              .top = 60,      .detail = !is_named};
    struct table table;

    if (is_total)
        spec =
            (struct table_spec){"memory_summary",  "Memory paths",        columns,
                                COUNT_OF(columns), .sort = {"bandwidth"}, .top = is_named ? 0 : 6};
    table_open(&table, &spec, memory->section->writer);
    for (size_t i = 0; i < list->count; i++) {
        put_traffic(&table, &list->items[i]);
        table_text(&table, BASIS, text_of(basis_names[memory->basis]));
        table_truth(&table, UNKNOWN_UNIT, true);
        table_row(&table);
    }
    table_finish(&table);
}

enum { NODE = BLOCK + 1, ACTIVE, CYCLES, TOTAL_CYCLES, HIT_RATE, HITS, MISSES };

static void write_l2(struct memory *memory, struct table *table, int64_t block,
                     const struct json *l2)
{
    if (!readings_expect(&memory->readings, l2, JSON_OBJECT))
        return;
    table_int(table, BLOCK, block);
    table_text(table, NODE, TEXT("L2"));
    reading_put(table, HIT_RATE, share_of(memory, l2, "hit_ratio"));
    reading_put(table, HITS, reading_member(&memory->readings, l2, "hit"));
    reading_put(table, MISSES, reading_member(&memory->readings, l2, "miss"));
    table_row(table);
}

static void write_units(struct memory *memory, struct table *table, int64_t block,
                        const struct json *entry)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const struct json *unit = json_member(entry, units[i].key);

        if (!readings_expect(&memory->readings, unit, JSON_OBJECT))
            continue;
        table_int(table, BLOCK, block);
        table_text(table, NODE, text_of(units[i].node));
        reading_put(table, ACTIVE, share_of(memory, unit, "ratio"));
        reading_put(table, CYCLES, reading_member(&memory->readings, unit, "cycle"));
        reading_put(table, TOTAL_CYCLES, reading_member(&memory->readings, unit, "total_cycles"));
        table_row(table);
    }
}

static void write_nodes(struct memory *memory)
{
    static const struct column columns[] = {
        [BLOCK] = {"block", "Block", .key = true},
        [NODE] = {"node", "Part", .key = true},
        [ACTIVE] = {"active", "Active", "share", .help = "of the sub-core's own cycles"},
        [CYCLES] = {"cycles", "Active cycles"},
        [TOTAL_CYCLES] = {"total_cycles", "Cycles"},
        [HIT_RATE] = {"hit_rate", "Hit rate", "share"},
        [HITS] = {"hits", "Hits"},
        [MISSES] = {"misses", "Misses"},
    };
    const struct table_spec spec = {"memory_nodes", "Units and L2 by block",
                                    columns,        COUNT_OF(columns),
                                    .top = 12,      .detail = !memory->section->is_named};
    struct block_ids ids = {0};
    struct table table;

    table_open(&table, &spec, memory->section->writer);
    JSON_EACH_UNFOLDED (entry, memory->entries, &memory->parser) {
        int64_t block = block_of_entry(&ids, json_member(entry, "core_no"));

        write_l2(memory, &table, block, json_member(entry, "L2cache"));
        write_units(memory, &table, block, entry);
    }
    table_finish(&table);
}

static void write_diagram(struct memory *memory)
{
    const struct json *first = json_unfold(&memory->parser, memory->entries + 1);
    struct text family = value_of(json_member(first, "soc"));
    struct writer *writer = memory->section->writer;
    bool is_present[CHIP_PATHS] = {false};
    int64_t unknown = 0, example = 0;
    const char *from, *to;

    for (size_t i = 0; i < memory->totals.count; i++) {
        int64_t path = memory->totals.items[i].path;

        if (chip_path_ends(path, &from, &to))
            is_present[path] = true;
        else if (unknown++ == 0)
            example = path;
    }
    section_start_view(memory->section, "memory-diagram", "Memory",
                       "memory_paths memory_nodes memory_summary");
    writer_text(writer, "family", text_is(family, "910A5") ? TEXT("950") : family);
    writer_text(writer, "op_type", value_of(json_member(first, "op_type")));
    writer_members(writer, TEXT(",\"selector\":\"block\",\"edge\":\"path\",\"node\":\"node\","
                                "\"edge_values\":[\"bandwidth\",\"requests\"],\"heat\":\"peak\","
                                "\"node_values\":[\"active\",\"hit_rate\"]"));
    chip_write_diagram(writer, is_present);
    writer_finish(writer);
    if (unknown)
        writer_warning(writer, "unknown_paths",
                       "%lld unknown memory path%s, such as %lld: listed, but not drawn",
                       (long long)unknown, number_plural(unknown), (long long)example);
}

static void doubt_traffic(const struct memory *memory)
{
    const struct traffic *first = NULL;
    int64_t count = 0;

    for (size_t i = 0; i < memory->by_block.count; i++) {
        const struct traffic *one = &memory->by_block.items[i];
        bool is_negative = one->requests < 0 || one->bandwidth < 0 || one->peak < 0;

        if ((is_negative || one->peak > 1) && count++ == 0)
            first = one;
    }
    if (first)
        writer_warning(memory->section->writer, "impossible_readings",
                       "%lld memory path reading%s over 100%% of peak or below zero, such as path "
                       "%lld of block %lld: shown as stored, but in doubt",
                       (long long)count, number_plural(count), (long long)first->path,
                       (long long)first->block);
}

void write_memory(struct section *section)
{
    struct launch *launch = section->launch;

    section->replay = launch_best(launch, "raw_data roofline memory_detail details *", score);

    struct memory memory = {section, entries_of(launch, section->replay)};

    read_paths(&memory);
    find_bytes(&memory);
    add_up(&memory);
    if (memory.totals.count) {
        write_traffic(&memory, &memory.totals);
        write_traffic(&memory, &memory.by_block);
        write_nodes(&memory);
        write_diagram(&memory);
        doubt_traffic(&memory);
        section_count(section, "memory_blocks", readings_count(memory.entries));
        section_count(section, "memory_paths", (int64_t)memory.totals.count);
    }
    readings_warn(&memory.readings, section, "frame type 8");
    json_parser_free(&memory.parser);
    free(memory.by_block.items);
    free(memory.totals.items);
    launch_forget_trees(launch);
    write_native_tables(section, native_blocks(launch, section->replay));
}
