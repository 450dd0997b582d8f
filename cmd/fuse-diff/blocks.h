/* Reads the moves of a matching as blocks, and says what the kernels that it left over are. */
#ifndef BLOCKS_H
#define BLOCKS_H

#include "align.h"

/*
 * The alignment has its strands already, whose times are sums over `repeats`. If a strand was
 * `cut`, whatever follows the last pair is left out, since its partner may lie beyond the cut.
 */
void blocks_read(struct alignment *alignment, const struct matching *matching,
                 const int64_t repeats[2], bool cut);

#endif
