/* The tables of traffic between memories, and the view that draws them on the chip. */
#include "../read/memory_paths.h"
#include "base/alloc.h"
#include "base/intmap.h"
#include "memory_diagram.h"
#include "section_writers.h"

/* One path over all blocks. */
struct total {
    struct traffic traffic; /* with the mean bandwidth and the highest peak */
    double most_bandwidth;
    int64_t measured; /* blocks with a bandwidth */
};

struct totals {
    struct total *items;
    size_t count;
};

static struct totals add_up(const struct memory_paths *memory)
{
    struct totals totals = {alloc_zeroed(memory->path_count, sizeof *totals.items)};
    struct intmap places = {0}; /* among the totals, from 1 */

    for (size_t i = 0; i < memory->path_count; i++) {
        const struct traffic *one = &memory->paths[i];
        int64_t *place = intmap_add(&places, (uint64_t)one->path);

        if (*place == 0) {
            totals.items[totals.count++] = (struct total){{0, one->path, NAN, NAN, NAN}, NAN};
            *place = (int64_t)totals.count;
        }

        struct total *total = &totals.items[*place - 1];
        struct traffic *sum = &total->traffic;

        sum->requests = sum_of_known(sum->requests, one->requests);
        sum->bandwidth = sum_of_known(sum->bandwidth, one->bandwidth);
        sum->bytes += one->bytes;
        sum->peak = fmax(sum->peak, one->peak);
        sum->is_theoretical |= one->is_theoretical;
        total->measured += !isnan(one->bandwidth);
        total->most_bandwidth = fmax(total->most_bandwidth, one->bandwidth);
    }
    for (size_t i = 0; i < totals.count; i++)
        totals.items[i].traffic.bandwidth /= (double)totals.items[i].measured;
    intmap_free(&places);
    return totals;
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
    const char *from = NULL, *to = NULL;

    chip_path_ends(traffic->path, &from, &to);
    table_int(table, BLOCK, traffic->block);
    table_int(table, PATH, traffic->path);
    put_string(table, FROM, from);
    put_string(table, TO, to);
    put_number(table, REQUESTS, traffic->requests);
    put_number(table, BYTES, round(traffic->bytes));
    put_number(table, BANDWIDTH, traffic->bandwidth);
    put_number(table, PEAK, traffic->peak);
    if (traffic->is_theoretical)
        table_truth(table, THEORETICAL, true);
}

/* Writes the totals or, if they are NULL, the paths of each block. */
static void write_traffic(struct section *section, const struct memory_paths *memory,
                          const struct totals *totals)
{
    bool is_total = totals != NULL, is_named = section->is_named;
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
    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < (totals ? totals->count : memory->path_count); i++) {
        put_traffic(&table, totals ? &totals->items[i].traffic : &memory->paths[i]);
        if (totals) {
            put_number(&table, MOST_BANDWIDTH, totals->items[i].most_bandwidth);
            put_string(&table, BASIS, basis_names[memory->basis]);
            table_truth(&table, UNKNOWN_UNIT, true);
        }
        table_row(&table);
    }
    table_finish(&table);
}

static void write_nodes(struct section *section, const struct memory_paths *memory)
{
    enum { NODE = BLOCK + 1, ACTIVE, CYCLES, TOTAL_CYCLES, HIT_RATE, HITS, MISSES };
    static const char *const names[NODE_KINDS] = {"L2", "Cube", "Vector", ("Vector" CHIP_SECOND)};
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
                                    .top = 12,      .detail = !section->is_named};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < memory->node_count; i++) {
        const struct memory_node *node = &memory->nodes[i];

        table_int(&table, BLOCK, node->block);
        put_string(&table, NODE, names[node->kind]);
        put_number(&table, ACTIVE, node->active);
        put_number(&table, CYCLES, node->cycles);
        put_number(&table, TOTAL_CYCLES, node->total_cycles);
        put_number(&table, HIT_RATE, node->hit_rate);
        put_number(&table, HITS, node->hits);
        put_number(&table, MISSES, node->misses);
        table_row(&table);
    }
    table_finish(&table);
}

static void write_diagram(struct section *section, const struct memory_paths *memory,
                          const struct totals *totals)
{
    struct writer *writer = section->writer;
    bool is_present[CHIP_PATHS] = {false};
    int64_t unknown = 0, example = 0;
    const char *from, *to;

    for (size_t i = 0; i < totals->count; i++) {
        int64_t path = totals->items[i].traffic.path;

        if (chip_path_ends(path, &from, &to))
            is_present[path] = true;
        else if (unknown++ == 0)
            example = path;
    }
    section_start_view(section, "memory-diagram", "Memory",
                       "memory_paths memory_nodes memory_summary", "");
    writer_text(writer, "family", memory->family);
    writer_text(writer, "op_type", memory->op_type);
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

static void warn_of_impossible_traffic(struct section *section, const struct memory_paths *memory)
{
    const struct traffic *first = NULL;
    int64_t count = 0;

    for (size_t i = 0; i < memory->path_count; i++) {
        const struct traffic *one = &memory->paths[i];
        bool is_negative = one->requests < 0 || one->bandwidth < 0 || one->peak < 0;

        if ((is_negative || one->peak > 1) && count++ == 0)
            first = one;
    }
    if (first)
        writer_warning(section->writer, "impossible_readings",
                       "%lld memory path reading%s over 100%% of peak or below zero, such as path "
                       "%lld of block %lld: shown as stored, but in doubt",
                       (long long)count, number_plural(count), (long long)first->path,
                       (long long)first->block);
}

void write_memory_paths(struct section *section)
{
    section->replay = memory_replay(section->launch);

    struct memory_paths memory = memory_paths_read(section->replay);

    memory_paths_find_bytes(&memory, section->replay);
    if (memory.path_count) {
        struct totals totals = add_up(&memory);

        write_traffic(section, &memory, &totals);
        write_traffic(section, &memory, NULL);
        write_nodes(section, &memory);
        write_diagram(section, &memory, &totals);
        warn_of_impossible_traffic(section, &memory);
        section_count(section, "memory_blocks", memory.blocks);
        section_count(section, "memory_paths", (int64_t)totals.count);
        free(totals.items);
    }
    section_warn_of_skipped(section, "frame type 8", memory.skipped);
    memory_paths_free(&memory);
}
