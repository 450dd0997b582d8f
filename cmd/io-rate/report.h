/* The tables `io`, `io_names` and `reads`, and the notes that go with them. */
#ifndef IO_RATE_REPORT_H
#define IO_RATE_REPORT_H

#include "reads.h"
#include "stream/writer.h"

void report_write(const struct reads *reads, struct writer *writer);

#endif
