/* The top of the details page: the operator's cards, and the duration of each block. */
#include "../read/durations.h"
#include "../read/hardware_names.h"
#include "../read/operation.h"
#include "section_writers.h"

static void write_by_subcore(const struct section *section, const struct durations *durations)
{
    struct rows rows = {section->writer, {"block_summary", "Block durations"}};

    for (size_t i = 0; i < durations->subcores.count; i++) {
        const struct distribution *times = &durations->subcores.items[i];

        PUT(&rows, cell_of_text(times->name), "subcore", "Sub-core", .key = true);
        PUT(&rows, cell_of_int((int64_t)times->count), "blocks", "Blocks");
        PUT(&rows, cell_of_int(llround(times->min)), "min_ns", "Least", "ns");
        PUT(&rows, cell_of_int(llround(times->median)), "median_ns", "Median", "ns");
        PUT(&rows, cell_of_int(llround(times->max)), "max_ns", "Most", "ns");
        PUT(&rows, cell_of_int(durations->slowest[i]), "slowest_block", "Slowest block");
        PUT(&rows, cell_of_string(core_kind_names[core_kind_of(times->name)]), "core", "Cores",
            .detail = true);
        rows_next(&rows);
    }
    rows_finish(&rows);
}

static void write_by_block(const struct section *section, const struct durations *durations)
{
    struct rows rows = {
        section->writer,
        {"block_durations", "Duration of each block", .detail = !section->is_named}};

    for (size_t i = 0; i < durations->count; i++) {
        const struct duration *duration = &durations->items[i];
        struct text subcore = durations->subcores.items[duration->subcore].name;

        PUT(&rows, cell_of_int(duration->block), "block", "Block", .key = true);
        PUT(&rows, cell_of_text(subcore), "subcore", "Sub-core", .key = true);
        PUT(&rows, cell_of_int(duration->nanos), "dur_ns", "Duration", "ns");
        rows_next(&rows);
    }
    rows_finish(&rows);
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
