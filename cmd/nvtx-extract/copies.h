/* Names for copies and fills, worded as in PyTorch's traces so that the two can be compared. */
#ifndef NVTX_EXTRACT_COPIES_H
#define NVTX_EXTRACT_COPIES_H

#include "base/buffer.h"

/* Each appends the member "name". The numbers are the export's copyKind and memory kinds. */
void copy_add_name(struct buffer *out, int64_t direction, int64_t from, int64_t to);
void fill_add_name(struct buffer *out, int64_t memory);

/* Whether the driver moved pages of unified memory, which it does without any call. */
bool copy_is_migration(int64_t direction);

#endif
