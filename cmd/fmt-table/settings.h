/* What the command line and the terminal ask of the output, and what that means for a table. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "table/stored.h"

enum format { AS_PLAIN, AS_MARKDOWN, AS_CSV, AS_JSON, AS_NDJSON };

extern struct settings {
    enum format format;
    struct list tables, columns, sort;
    size_t top; /* 0 for all rows */
    bool top_is_implied;
    size_t width; /* of the page; 0 if there is none to fit */
    bool wide, exact, explain, events, partial;
    bool color, bars;
} settings;

static inline bool settings_for_people(void)
{
    return settings.format == AS_PLAIN || settings.format == AS_MARKDOWN;
}

enum direction { DIRECTION_USUAL, DIRECTION_UP, DIRECTION_DOWN };

/* An item of --columns or --sort. */
struct request {
    struct text name;  /* [TABLE.]COLUMN */
    struct text title; /* its data is NULL if none was given */
    bool share;
    enum direction direction;
};

struct request request_of_columns(const char *item); /* NAME[%][=Title] */
struct request request_of_sort(const char *item);    /* NAME[%][:asc|:desc] */

/* The column that it names, or NO_COLUMN if it does not apply to this table. */
size_t request_find(const struct request *request, const struct stored_table *table);

/* The same, but only if the request names the table too. */
size_t request_find_prefixed(const struct request *request, const struct stored_table *table);

bool settings_show(const struct stored_table *table);

#endif
