/* Two sequences, cut into blocks that correspond. Swapping them mirrors the result. */
#ifndef ALIGN_H
#define ALIGN_H

#include "blocks.h"

/* Layers are `cyclic`: the next follows at once, and the sides may be cut at different places. */
struct alignment align(const struct sequence *a, const struct sequence *b, bool cyclic);

void alignment_free(struct alignment *alignment);

#endif
