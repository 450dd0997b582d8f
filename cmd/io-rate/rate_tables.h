/* The tables `io`, `io_names` and `reads`, and the notes that go with them. */
#ifndef IO_RATE_RATE_TABLES_H
#define IO_RATE_RATE_TABLES_H

#include "reads.h"
#include "stream/writer.h"

/* Whether the record is such a note, or part of such a table, from an earlier stage. */
bool rate_tables_replace(const struct record *record);

void rate_tables_write(const struct reads *reads, struct writer *writer);

#endif
