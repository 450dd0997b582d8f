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

/* `total` is NULL for the path of one block. */
static void write_path(struct rows *rows, const struct memory_paths *memory,
                       const struct traffic *traffic, const struct total *total)
{
    const char *from = NULL, *to = NULL, *unit = memory->is_early ? NULL : "GiB/s";

    chip_path_ends(traffic->path, &from, &to);
    if (!total)
        PUT(rows, cell_of_int(traffic->block), "block", "Block", .key = true);
    PUT(rows, cell_of_int(traffic->path), "path", "Path", .key = true);
    PUT(rows, cell_of_string(from), "from", "From");
    PUT(rows, cell_of_string(to), "to", "To");
    PUT(rows, cell_of_number(traffic->requests), "requests", "Requests", .merge = "sum",
        .overlaps = true, .help = "their size differs from path to path");
    if (total)
        PUT(rows, cell_of_number(round(traffic->bytes)), "bytes", "Moved", "bytes", "sum",
            .overlaps = true, .help = "each block's bandwidth times the time that it is over");
    PUT(rows, cell_of_number(traffic->bandwidth), "bandwidth", total ? "Mean" : "Bandwidth", unit,
        .help = "the bandwidth of one block");
    if (total)
        PUT(rows, cell_of_number(total->most_bandwidth), "max_bandwidth", "Most", unit,
            .help = "the bandwidth of the fastest block");
    PUT(rows, cell_of_number(traffic->peak), "peak", "Of peak", "share",
        .help = total ? "the closest that a block comes to the path's limit"
                      : "the bandwidth as a share of the path's limit");
    PUT(rows, cell_if(traffic->is_theoretical, cell_of_bool(true)), "theoretical", "Theoretical",
        .help = "worked out, and not measured");
    if (total)
        PUT(rows, cell_of_string(basis_names[memory->basis]), "basis", "Over",
            .help = "the time that the bandwidth is over", .detail = true);
    if (total && !unit)
        PUT(rows, cell_of_bool(true), "unknown_unit", "Unknown unit", .detail = true);
    rows_next(rows);
}

static void put_node(struct rows *rows, const struct memory_node *node)
{
    static const char *const names[NODE_KINDS] = {"L2", "Cube", "Vector", ("Vector" CHIP_SECOND)};

    PUT(rows, cell_of_int(node->block), "block", "Block", .key = true);
    PUT(rows, cell_of_string(names[node->kind]), "node", "Part", .key = true);
    PUT(rows, cell_of_number(node->active), "active", "Active", "share",
        .help = "of its own cycles");
    PUT(rows, cell_of_number(node->cycles), "cycles", "Active cycles", .merge = "sum",
        .overlaps = true);
    PUT(rows, cell_of_number(node->total_cycles), "total_cycles", "Cycles", .merge = "sum",
        .overlaps = true);
    PUT(rows, cell_of_number(node->hit_rate), "hit_rate", "Hit rate", "share");
    PUT(rows, cell_of_number(node->hits), "hits", "Hits", .merge = "sum", .overlaps = true);
    PUT(rows, cell_of_number(node->misses), "misses", "Misses", .merge = "sum", .overlaps = true);
}

static void write_tables(struct section *section, const struct memory_paths *memory,
                         const struct totals *totals)
{
    bool is_named = section->is_named;
    struct rows sums = {
        section->writer,
        {"memory_summary", "Memory paths", .sort = {"bandwidth"}, .top = is_named ? 0 : 6}};
    struct rows paths = {section->writer,
                         {"memory_paths", "Memory paths by block", .top = 60, .detail = !is_named}};
    struct rows nodes = {section->writer,
                         {"memory_nodes", "Units and L2 by block", .top = 12, .detail = !is_named}};

    for (size_t i = 0; i < totals->count; i++)
        write_path(&sums, memory, &totals->items[i].traffic, &totals->items[i]);
    rows_finish(&sums);
    for (size_t i = 0; i < memory->path_count; i++)
        write_path(&paths, memory, &memory->paths[i], NULL);
    rows_finish(&paths);
    for (size_t i = 0; i < memory->node_count; i++) {
        put_node(&nodes, &memory->nodes[i]);
        rows_next(&nodes);
    }
    put_node(&nodes, &(struct memory_node){0}); /* The table is written even if empty. */
    rows_finish(&nodes);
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

        write_tables(section, &memory, &totals);
        write_diagram(section, &memory, &totals);
        warn_of_impossible_traffic(section, &memory);
        section_count(section, "memory_blocks", memory.blocks);
        section_count(section, "memory_paths", (int64_t)totals.count);
        free(totals.items);
    }
    section_warn_of_skipped(section, "frame type 8", memory.skipped);
    memory_paths_free(&memory);
}
