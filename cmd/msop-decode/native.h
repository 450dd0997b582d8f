/* Frame type 9: the profiler's own tables about memory, a set for each block. */
#ifndef MSOP_DECODE_NATIVE_H
#define MSOP_DECODE_NATIVE_H

#include "section.h"

/* The frame's list of blocks, which are folded; or NULL. */
static inline const struct json *native_blocks(struct launch *launch, const struct replay *replay)
{
    const struct json *frame = replay_json(launch, replay, FRAME_TABLES);

    return json_member(frame, "table_per_block");
}

/* Writes a table for each name, with the rows of all blocks, and a view of them. */
void write_native_tables(struct section *section, const struct json *blocks);

#endif
