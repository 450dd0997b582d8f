/* What a trace gets wrong and a decoder can live with. It is counted, for notes at the end. */
#ifndef TRACE_ODDITIES_H
#define TRACE_ODDITIES_H

#include "stream/writer.h"
#include "trace/scanner.h"

enum oddity {
    BACKWARDS,
    LOST_TIME,
    NO_DURATION,
    NEVER_ENDED,
    NEVER_BEGUN,
    HALF_AN_ARROW,
    NOT_A_SAMPLE,
    UNKNOWN_PHASE,
    ODDITIES
};

/* Each warning begins with `prefix`, by which a source with several traces can tell them apart. */
void oddities_write(const int64_t counts[ODDITIES], const char *prefix, struct writer *writer);
void oddities_write_repairs(const struct scanner *scanner, const char *prefix,
                            struct writer *writer);

#endif
