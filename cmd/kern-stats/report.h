/* One table of statistics: its columns, the work that goes into it, and its rows. */
#ifndef REPORT_H
#define REPORT_H

#include "grouping.h"
#include "table/write.h"
#include "tally.h"

enum subject { SUBJECT_KERNELS, SUBJECT_COPIES, SUBJECT_ALL };

struct report {
    enum subject subject;
    struct grouping *grouping;
    struct tally tally;
    int64_t copies, unsized_copies;
    struct column *columns;
    struct buffer title;
    struct arena names;
    struct table_spec spec;
    struct table table;
};

/* A NULL id is the subject's own. It and the grouping are borrowed. The report must not move. */
void report_init(struct report *report, enum subject subject, const char *id,
                 struct grouping *grouping, size_t memory);

void report_add(struct report *report, const struct record *work);

/* True if the record was part of the same table upstream, which this one joins. */
bool report_absorb(struct report *report, const struct reader *reader, const struct record *record);

/* Writes the table, unless it is of copies and there were none, and frees the report. */
void report_finish(struct report *report, struct writer *writer);

#endif
