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
    struct source **members;
    size_t count, capacity;
};

/* The sources that count. After sources_settle() they are in order of rank and name. */
extern struct source_list sources;

void source_list_add(struct source_list *list, struct source *source);

/* A source lasts until the process ends. */
struct source *source_create(struct text name);

/* Takes a `profile` record, or a row of the table `sources`. */
void source_describe(struct source *source, const struct json *record);

/* The source that a row of the table `sources` describes. */
struct source *source_read(const struct json *row);

/* The name and rank that a row of an earlier merge gives. */
const struct source *source_cited(const struct json *row);

/* By rank, then name. */
int source_compare(const struct source *a, const struct source *b);

void sources_settle(void);
void sources_write(struct writer *writer);

/* Appends "rank 3" where that tells it from the others, and else its name. */
void source_label(struct buffer *out, const struct source *source);

#endif
