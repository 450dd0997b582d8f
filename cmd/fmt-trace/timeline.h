/* One source's part of the trace: its place in time, its events and its notes. */
#ifndef FMT_TRACE_TIMELINE_H
#define FMT_TRACE_TIMELINE_H

#include "stream/reader.h"
#include "trace_file.h"

/* What the sources share if they are to be lined up. */
struct alignment {
    bool is_wanted, has_origin;
    int64_t origin_ns; /* of the first source that has events */
};

/* Reads the reader's current source to its end. */
void timeline_write(struct reader *reader, struct alignment *alignment, struct trace_file *trace);

#endif
