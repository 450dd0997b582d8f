/* One launch as a source of the stream: its summary, then a section for each feature asked for. */
#ifndef MSOP_DECODE_REPORT_H
#define MSOP_DECODE_REPORT_H

#include "summary.h"
#include "timelines.h"

struct report {
    struct summary summary;
    struct section sections[FEATURES];
    struct timelines timelines;
};

/* Writes the `profile` record and reads the summary. The source must have been begun. */
void report_start(struct report *report, struct launch *launch, const struct settings *settings,
                  struct writer *writer);

/* Writes the summary, the sections, the tables about the pages, and notes about the files. */
void report_finish(struct report *report);

/* Warns of damaged, unknown or empty content in the files that have been read. */
void write_file_notes(const struct launch *launch, struct writer *writer);

#endif
