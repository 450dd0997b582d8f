/* The tests of --where, on any field of GPU work. */
#ifndef SPAN_FILTER_CONDITIONS_H
#define SPAN_FILTER_CONDITIONS_H

#include "cli/list.h"
#include "stream/record.h"

/* The option fills `sources`; the rest starts as zero. */
struct conditions {
    struct list sources;
    struct condition *items;
    bool saw_work;
    struct buffer scratch;
};

/* Dies on a malformed test. */
void conditions_compile(struct conditions *conditions, bool ignore_case);

bool conditions_have_patterns(const struct conditions *conditions);

/* It must be shown all the GPU work of a source. */
bool conditions_hold(struct conditions *conditions, const struct record *work);

/* Dies if the source had GPU work, and none of it had the field of some test. */
void conditions_end_source(struct conditions *conditions, const char *source);

#endif
