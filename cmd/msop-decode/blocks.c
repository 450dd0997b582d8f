#include "blocks.h"

enum { NO_ID = -1 };

static int64_t written_id(const struct json *id)
{
    int64_t written;

    return json_int(id, &written) && written >= 0 ? written : NO_ID;
}

int64_t block_of_entry(struct block_ids *ids, const struct json *id)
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
