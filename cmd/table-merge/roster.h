/* The sources that went into a merge, through however many stages. */
#ifndef ROSTER_H
#define ROSTER_H

#include "base/intern.h"
#include "stream/writer.h"

#define ROSTER_TABLE "sources"

enum { UNKNOWN = -1 };

struct source {
    struct text name;
    int64_t rank, world_size, dur_ns; /* each may be UNKNOWN */

    /* Hashes: of what was recorded and selected, and of all its results. An older merge has none.
     */
    int64_t recording, results;
};

struct roster {
    struct source **members; /* by rank and name, after roster_settle() */
    size_t count, capacity;
    bool ranks_differ; /* no two members have one rank; set by roster_settle() */

    struct intern cited_keys;
    struct source **cited;
    size_t cited_capacity;
    struct arena memory;
};

/* A source that lasts as long as the roster, but is no member until roster_enrol(). */
struct source *roster_new_source(struct roster *roster, struct text name);
void roster_enrol(struct roster *roster, struct source *source);

/* Takes a `profile` record, or a row of the roster's table. */
void source_describe(struct source *source, const struct json *record);

/* The source that a row of the roster's table describes. */
struct source *roster_read_source(struct roster *roster, const struct json *row);

/* The name and rank that a row of an earlier merge gives. */
const struct source *roster_cited(struct roster *roster, const struct json *row);

void roster_settle(struct roster *roster);
void roster_write(const struct roster *roster, struct writer *writer);
void roster_free(struct roster *roster);

/* By rank, then name. */
int source_compare(const struct source *a, const struct source *b);

/* Appends "rank 3" where that tells it from the others, and else its name. */
void roster_label(struct buffer *out, const struct roster *roster, const struct source *source);

#endif
