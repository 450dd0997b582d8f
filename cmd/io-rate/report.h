/* The tables `io`, `io_names` and `reads`, and the notes that go with them. */
#ifndef IO_RATE_REPORT_H
#define IO_RATE_REPORT_H

#include "reads.h"
#include "stream/writer.h"

/* Whether the record is part of such a table that an earlier stage wrote. */
bool report_replaces(const struct record *record);

void report_write(const struct reads *reads, struct writer *writer);

#endif
