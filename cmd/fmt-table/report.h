/* All that the input has to show. It is read whole, so that a cut stream yields no report. */
#ifndef REPORT_H
#define REPORT_H

#include "io/spool.h"
#include "settings.h"
#include "table/stored.h"

/* JSON objects: records without their `kind`. */
struct objects {
    struct text *items;
    size_t count, capacity;
};

struct note {
    struct text text;
    bool is_warning;
};

struct source {
    struct text name;
    struct objects profiles, devices, raw_notes;
    struct note *notes; /* warnings first */
    size_t note_count, note_capacity;
    struct table_set tables;
    bool only_events; /* so its one sheet counts them */

    struct view *views; /* of the sheets that are shown; see view.h */
    size_t view_count;
};

struct report {
    struct source *sources;
    size_t source_count, source_capacity;
    struct store store;
    struct spool records; /* for ndjson, which is given the lines and no rows */
    struct arena memory;
};

/* Dies on bad input. */
void report_read(struct report *report, struct list paths, const struct settings *settings);
void report_free(struct report *report);

#define NOTHING_TO_SHOW "There are no tables and no events."
#define NEXT_STAGE_HINT                                                                            \
    "These events have not been measured yet. Put a stage such as cp-sweep or kern-attr in front " \
    "of fmt-table, or list them with --events."

#endif
