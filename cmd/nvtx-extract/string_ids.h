/*
 * The table StringIds, read on demand. It can be huge, and it holds the recorder's environment, so
 * only what events refer to is ever loaded.
 */
#ifndef NVTX_EXTRACT_STRING_IDS_H
#define NVTX_EXTRACT_STRING_IDS_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/intmap.h"
#include "database.h"

struct string {
    struct text text;
    struct text json; /* quoted and escaped */
};

struct strings {
    struct database *database;
    sqlite3_stmt *lookup;
    struct intmap places; /* id to index plus one; -1 if the table lacks it */
    struct string *cached;
    size_t count, capacity;
    struct arena arena;
    struct buffer scratch;
    int64_t misses; /* requests for an id that the table lacks */
};

void strings_init(struct strings *strings, struct database *database);

/* Valid until the next call; or NULL. */
const struct string *strings_get(struct strings *strings, int64_t id);

/* The string that a column's id stands for, else that of the column `text`. */
struct text strings_from_row(struct strings *strings, const struct row *row, size_t id,
                             size_t text);

void strings_free(struct strings *strings);

#endif
