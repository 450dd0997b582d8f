#include "memory_paths.h"

#include "base/alloc.h"
#include "block_ids.h"
#include "durations.h"
#include "operation.h"
#include "values.h"

static const char *const node_keys[NODE_KINDS] = {"L2cache", "Cube", "Vector", "Vector1"};

/* A frame without blocks still counts, since it may hold something to warn of. */
static int64_t score(struct replay *replay)
{
    const struct frames *frames = replay_frames(replay);
    int64_t used = frames ? frames->of[FRAME_PATHS].present + frames->of[FRAME_TABLES].present : 0;
    int64_t ignored = 0;
    struct blocks each = blocks_of(replay, FRAME_PATHS, &ignored);

    while (blocks_next(&each)) {
        const struct json *paths = json_member(each.entry, "memory_unit");

        JSON_EACH_ITEM (path, paths)
            used += member_number(path, "request", &ignored) > 0;
    }
    return ((each.count ? each.count : blocks_of(replay, FRAME_TABLES, &ignored).count) << 32) +
           used;
}

struct replay *memory_replay(struct launch *launch)
{
    return launch_best(launch, DETAILS_BLOCKS, score);
}

/* Early files say nothing of the units, and hold bare numbers where later ones hold strings. */
static bool is_early(const struct json *entry)
{
    for (enum node_kind kind = NODE_CUBE; kind < NODE_KINDS; kind++)
        if (json_member(entry, node_keys[kind]))
            return false;
    return json_is(json_member(json_member(entry, "L2cache"), "hit_ratio"), JSON_NUMBER);
}

static double share_of(struct memory_paths *memory, const struct json *object, const char *key)
{
    return member_number(object, key, &memory->skipped) / (memory->is_early ? 1 : 100);
}

static bool is_theoretical(const struct json *path)
{
    return value_of(json_member(path, "bandwidth_suffix")).size ||
           value_of(json_member(path, "request_suffix")).size ||
           value_of(json_member(path, "requests_suffix")).size;
}

static void read_path(struct memory_paths *memory, int64_t block, const struct json *path)
{
    struct traffic traffic = {block, .is_theoretical = is_theoretical(path)};

    if (!json_int(json_member(path, "memory_path"), &traffic.path)) {
        memory->skipped++;
        return;
    }
    traffic.requests = member_number(path, "request", &memory->skipped);
    traffic.bandwidth = member_number(path, "bandwidth", &memory->skipped);
    traffic.peak = share_of(memory, path, "peak_ratio");
    ALLOC_GROW(memory->paths, memory->path_capacity, memory->path_count + 1);
    memory->paths[memory->path_count++] = traffic;
}

static void read_node(struct memory_paths *memory, const struct blocks *block, enum node_kind kind)
{
    const struct json *object = json_member(block->entry, node_keys[kind]);
    struct memory_node node = {block->id, kind, NAN, NAN, NAN, NAN, NAN, NAN};

    if (!value_expect(object, JSON_OBJECT, &memory->skipped))
        return;
    if (kind == NODE_L2) {
        node.hit_rate = share_of(memory, object, "hit_ratio");
        node.hits = member_number(object, "hit", &memory->skipped);
        node.misses = member_number(object, "miss", &memory->skipped);
    } else {
        node.active = share_of(memory, object, "ratio");
        node.cycles = member_number(object, "cycle", &memory->skipped);
        node.total_cycles = member_number(object, "total_cycles", &memory->skipped);
    }
    ALLOC_GROW(memory->nodes, memory->node_capacity, memory->node_count + 1);
    memory->nodes[memory->node_count++] = node;
}

struct memory_paths memory_paths_read(const struct replay *replay)
{
    struct memory_paths memory = {0};

    for (struct blocks each = blocks_of(replay, FRAME_PATHS, &memory.skipped);
         blocks_next(&each);) {
        const struct json *paths = member_array(each.entry, "memory_unit", &memory.skipped);

        if (memory.blocks++ == 0) {
            memory.family = value_of(json_member(each.entry, "soc"));
            memory.op_type = value_of(json_member(each.entry, "op_type"));
        }
        memory.is_early |= is_early(each.entry);
        JSON_EACH_ITEM (path, paths)
            read_path(&memory, each.id, path);
        for (enum node_kind kind = 0; kind < NODE_KINDS; kind++)
            read_node(&memory, &each, kind);
    }
    if (text_is(memory.family, "910A5"))
        memory.family = TEXT("950");
    return memory;
}

/* A bandwidth is over the task's time for a mix kernel, and otherwise over the block's. */
void memory_paths_find_bytes(struct memory_paths *memory, const struct replay *replay)
{
    const double gib = 1 << 30;
    struct operation operation = operation_read(replay);
    double task_ns = operation.has_duration ? (double)operation.dur_ns : NAN;
    struct durations durations;

    memory->basis = operation.is_mix ? OF_TASK : OF_BLOCK;
    durations_read(&durations, replay);
    for (size_t i = 0; i < memory->path_count; i++) {
        struct traffic *one = &memory->paths[i];
        double over_ns =
            operation.is_mix ? task_ns : durations_on(&durations, one->block, TEXT(""));

        one->bytes = memory->is_early ? NAN : one->bandwidth * gib * over_ns / 1e9;
    }
    durations_free(&durations);
}

void memory_paths_free(struct memory_paths *memory)
{
    free(memory->paths);
    free(memory->nodes);
}
