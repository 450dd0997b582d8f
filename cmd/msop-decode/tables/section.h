/* One feature's part of a report: tables, a view that says how to draw them, and perhaps events. */
#ifndef MSOP_DECODE_SECTION_H
#define MSOP_DECODE_SECTION_H

#include "../read/launch.h"
#include "../read/settings.h"
#include "cells.h"
#include "features.h"

enum { EVIDENCE_LIMIT = 8 };

struct section {
    struct launch *launch; /* NULL if the feature was not asked for */
    const struct settings *settings;
    struct writer *writer;
    const char *page;
    bool is_named; /* The user named the feature, so its long tables are not `detail`. */

    /* The outcome. It is available once it has written a view. */
    bool is_available;
    const struct replay *replay; /* the one that it drew on, if the writer sets it */
    const char *reason;          /* why it is empty, where "no such data" is not enough */
    struct evidence {
        const char *name;
        int64_t count;
    } evidence[EVIDENCE_LIMIT];
    size_t evidence_count;
};

/*
 * Writes a view, which follows its tables. `tables` has their ids, and `roles` the fields that name
 * columns, as in "label=block value=dur_ns". A value that begins with no letter is JSON.
 */
void section_view(struct section *section, const char *type, const char *title, const char *tables,
                  const char *roles);

/* The same, but the caller adds more fields, and then calls writer_finish(). */
void section_start_view(struct section *section, const char *type, const char *title,
                        const char *tables, const char *roles);

/* Records how many of something were found. `name` is borrowed. */
void section_count(struct section *section, const char *name, int64_t count);

/* Warns of values that were skipped, if any were. `where` is such as "frame type 8". */
void section_warn_of_skipped(struct section *section, const char *where, int64_t count);

#endif
