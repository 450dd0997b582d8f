/* The tables that explain idle time: `idle_causes`, `idle_ranges` and `idle_gaps`. */
#ifndef CAUSE_TABLES_H
#define CAUSE_TABLES_H

#include "activity.h"
#include "stream/writer.h"

void causes_write(const struct activity *activity, struct writer *writer);
void causes_write_ranges(const struct activity *activity, const struct host *host,
                         struct writer *writer);
void causes_write_gaps(const struct activity *activity, const struct host *host,
                       struct writer *writer);

#endif
