/* All that the input has to show. It is read whole, so that a cut stream yields no report. */
#ifndef SOURCES_H
#define SOURCES_H

#include "io/spool.h"
#include "listing.h"
#include "json/list.h"

struct source {
    struct text name;
    struct json_list profiles, devices, notes;
    struct table_set tables;
    bool only_events; /* it has no tables but `event_counts` */

    struct listing *listings; /* of the tables that are shown */
    size_t listing_count;
};

struct sources {
    struct source *items;
    size_t count, capacity;
    struct store store;
    struct spool records; /* for ndjson, which is given the lines and no rows */
    struct arena memory;
};

/* `sources` is all zero to begin with, and is never freed. Dies on bad input. */
void sources_read(struct sources *sources, struct list paths);

/* Each note, warnings first, and then NULL. `place` starts at 0. */
const struct json *source_next_note(const struct source *source, size_t *place);

#define NOTHING_TO_SHOW "There are no tables and no events."
#define NEXT_STAGE_HINT                                                                            \
    "These events have not been measured yet. Put a stage such as cp-sweep or kern-attr in front " \
    "of fmt-table, or list them with --events."

#endif
