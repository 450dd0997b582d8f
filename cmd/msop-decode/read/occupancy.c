#include "occupancy.h"

#include "base/alloc.h"
#include "block_ids.h"
#include "values.h"

static int64_t score(struct replay *replay)
{
    const struct json *frame = replay_json(replay, FRAME_OCCUPANCY);

    return (frame != NULL) + item_count(json_member(frame, "op_detail"));
}

static void read_subcore(struct occupancy *occupancy, int64_t block, const struct json *detail)
{
    const struct json *type = json_member(detail, "subcore_type");
    const struct json *simt = json_member(detail, "simt_vf_instructions");
    struct subcore subcore = {block, .core = block,
                              .unit = json_string_is(type, "cube") ? CORE_CUBE : CORE_VECTOR};
    int64_t *skipped = &occupancy->skipped;

    if (!json_string_is(type, core_kind_names[subcore.unit]) ||
        !json_int(json_member(detail, "subcore_id"), &subcore.number)) {
        ++*skipped;
        return;
    }
    subcore.place = subcore.number;
    subcore.values[CYCLES] = member_number(detail, "cycles", skipped);
    subcore.values[BYTES] = member_number(detail, "throughput", skipped);
    subcore.values[HIT_RATE] = member_number(detail, "L2cache_hit_rate", skipped) / 100;
    subcore.values[SIMT_INSTRUCTIONS] = member_number(simt, "instructions", skipped);
    subcore.simt_ipc = fmax(member_number(simt, "instruction_per_cycle", skipped),
                            member_number(simt, "instructions_per_cycle", skipped));
    ALLOC_GROW(occupancy->subcores, occupancy->capacity, occupancy->count + 1);
    occupancy->subcores[occupancy->count++] = subcore;
    occupancy->end = occupancy->subcores + occupancy->count;
}

static int compare_subcores(const void *left, const void *right)
{
    const struct subcore *a = left, *b = right;

    if (a->block != b->block)
        return COMPARE(a->block, b->block);
    return a->unit != b->unit ? COMPARE(a->unit, b->unit) : COMPARE(a->number, b->number);
}

/* A vector kernel has an entry for each sub-core, all numbered 0. Two in turn make a core. */
static void arrange(struct occupancy *occupancy)
{
    qsort(occupancy->subcores, occupancy->count, sizeof *occupancy->subcores, compare_subcores);
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++)
        if (subcore->unit != CORE_VECTOR || subcore->number != 0)
            return;
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++) {
        subcore->core = (subcore - occupancy->subcores) / 2;
        subcore->place = (subcore - occupancy->subcores) % 2;
    }
}

struct occupancy occupancy_read(struct launch *launch)
{
    struct occupancy occupancy = {launch_best(launch, "details *", score)};
    struct blocks each = blocks_of(occupancy.replay, FRAME_OCCUPANCY, &occupancy.skipped);

    while (blocks_next(&each)) {
        const struct json *details = member_array(each.entry, "core_detail", &occupancy.skipped);

        JSON_EACH_ITEM (detail, details)
            read_subcore(&occupancy, each.id, detail);
    }
    if (occupancy.count)
        arrange(&occupancy);
    return occupancy;
}
