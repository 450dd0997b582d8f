/*
 * Frames 6 to 9 and 12 hold block ids in 8 bits, so block 256 is written as 0. The true id is the
 * written one, plus 256 for each earlier block that was written the same. A block without an id, as
 * on a 310P, is numbered by its place, from 0.
 */
#ifndef MSOP_DECODE_BLOCK_IDS_H
#define MSOP_DECODE_BLOCK_IDS_H

#include "launch.h"

enum { BLOCK_ID_WRAP = 256 };

/* For one pass through one frame. All zero to begin with. */
struct block_ids {
    int64_t rounds[BLOCK_ID_WRAP];
    int64_t count; /* of blocks so far */
    int64_t last_written, last;
};

/* For frames 6 and 7, where a block is a run of rows with one id. */
int64_t block_of_row(struct block_ids *ids, const struct json *id);

/* A pass through frame 8, 9 or 12, which have an entry for each block. It must run to the end. */
struct blocks {
    const struct json *entry; /* whole, until the next call */
    int64_t id;

    const struct json *next;
    int64_t count, *skipped;
    const char *id_key;
    struct block_ids ids;
    struct json_parser parser;
};

struct blocks blocks_of(const struct replay *replay, enum frame_type type, int64_t *skipped);
bool blocks_next(struct blocks *blocks);

#endif
