/* Defects of a trace that do not stop its decoding. They are counted, and reported in notes. */
#ifndef TRACE_DEFECTS_H
#define TRACE_DEFECTS_H

#include "stream/writer.h"
#include "trace/scanner.h"

enum defect {
    BACKWARDS,
    LOST_TIME,
    NO_DURATION,
    NEVER_ENDED,
    NEVER_BEGUN,
    UNPAIRED_FLOW,
    NOT_A_SAMPLE,
    UNKNOWN_PHASE,
    DEFECTS
};

/* Each warning begins with `prefix`, by which a source with several traces can tell them apart. */
void defects_write(const int64_t counts[DEFECTS], const char *prefix, struct writer *writer);
void defects_write_repairs(const struct scanner *scanner, const char *prefix,
                           struct writer *writer);

#endif
