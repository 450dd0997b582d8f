/* The top of the details page: the operator's cards, and the duration of each block. */
#include "../read/durations.h"
#include "../read/hardware_names.h"
#include "../read/operation.h"
#include "section_writers.h"

static void write_by_subcore(const struct section *section, const struct durations *durations)
{
    enum { SUBCORE, BLOCKS, MIN, MEDIAN, MAX, SLOWEST, CORE };
    static const struct column columns[] = {
        [SUBCORE] = {"subcore", "Sub-core", .key = true},
        [BLOCKS] = {"blocks", "Blocks"},
        [MIN] = {"min_ns", "Least", "ns"},
        [MEDIAN] = {"median_ns", "Median", "ns"},
        [MAX] = {"max_ns", "Most", "ns"},
        [SLOWEST] = {"slowest_block", "Slowest block"},
        [CORE] = {"core", "Cores", .detail = true},
    };
    static const struct table_spec spec = {"block_summary", "Block durations", columns,
                                           COUNT_OF(columns)};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < durations->subcores.count; i++) {
        const struct distribution *times = &durations->subcores.items[i];

        table_text(&table, SUBCORE, times->name);
        table_int(&table, BLOCKS, (int64_t)times->count);
        table_int(&table, MIN, llround(times->min));
        table_int(&table, MEDIAN, llround(times->median));
        table_int(&table, MAX, llround(times->max));
        table_int(&table, SLOWEST, durations->slowest[i]);
        table_text(&table, CORE, text_of(core_kind_names[core_kind_of(times->name)]));
        table_row(&table);
    }
    table_finish(&table);
}

static void write_by_block(const struct section *section, const struct durations *durations)
{
    enum { BLOCK, SUBCORE, DURATION };
    static const struct column columns[] = {
        [BLOCK] = {"block", "Block", .key = true},
        [SUBCORE] = {"subcore", "Sub-core", .key = true},
        [DURATION] = {"dur_ns", "Duration", "ns"},
    };
    const struct table_spec spec = {"block_durations", "Duration of each block", columns,
                                    COUNT_OF(columns), .detail = !section->is_named};
    struct table table;

    table_open(&table, &spec, section->writer);
    for (size_t i = 0; i < durations->count; i++) {
        const struct duration *duration = &durations->items[i];

        table_int(&table, BLOCK, duration->block);
        table_text(&table, SUBCORE, durations->subcores.items[duration->subcore].name);
        table_int(&table, DURATION, duration->nanos);
        table_row(&table);
    }
    table_finish(&table);
}

void write_block_durations(struct section *section)
{
    struct durations durations;

    section->replay = operation_replay(section->launch);
    if (operation_read(section->replay).is_known)
        section_view(section, "cards", "Operator", "op", "");
    durations_read(&durations, section->replay);
    section_warn_of_skipped(section, "block durations", durations.skipped);
    if (durations.count) {
        write_by_subcore(section, &durations);
        write_by_block(section, &durations);
        section_view(section, "strip", "Block durations", "block_durations block_summary",
                     "label=block series=subcore value=dur_ns");
        section_count(section, "block_durations", (int64_t)durations.count);
    }
    durations_free(&durations);
}
