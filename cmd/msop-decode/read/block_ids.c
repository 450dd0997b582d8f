#include "block_ids.h"

#include "values.h"

enum { NO_ID = -1 };

static int64_t written_id(const struct json *id)
{
    int64_t written;

    return json_int(id, &written) && written >= 0 ? written : NO_ID;
}

static int64_t block_of_entry(struct block_ids *ids, const struct json *id)
{
    int64_t written = ids->last_written = written_id(id);

    if (written == NO_ID)
        ids->last = ids->count;
    else if (written < BLOCK_ID_WRAP)
        ids->last = written + BLOCK_ID_WRAP * ids->rounds[written]++;
    else
        ids->last = written;
    ids->count++;
    return ids->last;
}

int64_t block_of_row(struct block_ids *ids, const struct json *id)
{
    return ids->count && written_id(id) == ids->last_written ? ids->last : block_of_entry(ids, id);
}

struct blocks blocks_of(const struct replay *replay, enum frame_type type, int64_t *skipped)
{
    static const struct {
        const char *list, *id;
    } keys[] = {[FRAME_PATHS] = {"core_memory_map", "core_no"},
                [FRAME_TABLES] = {"table_per_block", "block_id"},
                [FRAME_OCCUPANCY] = {"op_detail", "core_id"}};
    const struct json *list = member_array(replay_json(replay, type), keys[type].list, skipped);

    return (struct blocks){
        .next = list ? list + 1 : NULL, item_count(list), skipped, keys[type].id};
}

bool blocks_next(struct blocks *blocks)
{
    if (blocks->ids.count == blocks->count) {
        json_parser_free(&blocks->parser);
        return false;
    }
    blocks->entry = json_unfold(&blocks->parser, blocks->next);
    blocks->id = block_of_entry(&blocks->ids, json_member(blocks->entry, blocks->id_key));
    blocks->next += blocks->next->span;
    value_expect(blocks->entry, JSON_OBJECT, blocks->skipped);
    return true;
}
