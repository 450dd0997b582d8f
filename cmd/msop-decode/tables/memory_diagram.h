/* The memories and units of a core, where they lie, and the paths between them. */
#ifndef MSOP_DECODE_MEMORY_DIAGRAM_H
#define MSOP_DECODE_MEMORY_DIAGRAM_H

#include "stream/writer.h"

enum { CHIP_PATHS = 56 };

/* The second vector sub-core's parts are named as in the profiler's own tables. */
#define CHIP_SECOND " Core1"

/* False for an id that no known chip has. `from` can name two memories, as in "GM or L1". */
bool chip_path_ends(int64_t path, const char **from, const char **to);

/* Adds `nodes` and `edges` to a view, for the paths that are present. */
void chip_write_diagram(struct writer *writer, const bool is_present[CHIP_PATHS]);

#endif
