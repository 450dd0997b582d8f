/* The sources that went into a merge, through however many stages. */
#ifndef SOURCE_LIST_H
#define SOURCE_LIST_H

#include "base/intern.h"
#include "stream/writer.h"

#define SOURCES_TABLE "sources"

enum { UNKNOWN = -1 };

struct source {
    struct text name;
    int64_t rank, world_size, dur_ns; /* each may be UNKNOWN */

    /* Hashes of what was recorded and selected, and of all results. An older merge has none. */
    int64_t recording, results;
};

struct source_list {
    struct source **members; /* by rank and name, after source_list_settle() */
    size_t count, capacity;
    bool ranks_differ; /* no two members have one rank; set by source_list_settle() */

    struct intern cited_keys;
    struct source **cited;
    size_t cited_capacity;
    struct arena memory;
};

/* A source that lasts as long as the list, but is no member until source_list_add(). */
struct source *source_list_create(struct source_list *sources, struct text name);
void source_list_add(struct source_list *sources, struct source *source);

/* Takes a `profile` record, or a row of the table `sources`. */
void source_describe(struct source *source, const struct json *record);

/* The source that a row of the table `sources` describes. */
struct source *source_list_read(struct source_list *sources, const struct json *row);

/* The name and rank that a row of an earlier merge gives. */
const struct source *source_list_cited(struct source_list *sources, const struct json *row);

void source_list_settle(struct source_list *sources);
void source_list_write(const struct source_list *sources, struct writer *writer);
void source_list_free(struct source_list *sources);

/* By rank, then name. */
int source_compare(const struct source *a, const struct source *b);

/* Appends "rank 3" where that tells it from the others, and else its name. */
void source_list_label(struct buffer *out, const struct source_list *sources,
                       const struct source *source);

#endif
