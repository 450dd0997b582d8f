/*
 * Frames 6 to 9 and 12 hold block ids in 8 bits, so block 256 is written as 0. The true id is the
 * written one, plus 256 for each earlier block that was written the same.
 */
#ifndef MSOP_DECODE_BLOCKS_H
#define MSOP_DECODE_BLOCKS_H

#include "json/json.h"

enum { BLOCK_ID_WRAP = 256 };

/* For one walk through one frame. All zero to begin with. */
struct block_ids {
    int64_t rounds[BLOCK_ID_WRAP];
    int64_t count; /* of blocks so far */
    int64_t last_written, last;
};

/*
 * For frames with one entry for each block. An entry without an id, as on a 310P, is numbered by
 * its place, from 0.
 */
int64_t block_of_entry(struct block_ids *ids, const struct json *id);

/* For frames 6 and 7, where a block is a run of rows with one id. */
int64_t block_of_row(struct block_ids *ids, const struct json *id);

#endif
