/* The items of --table, --columns and --sort, and what they mean for a table. */
#ifndef REQUEST_H
#define REQUEST_H

#include "settings.h"
#include "table/stored.h"

enum direction { DIRECTION_USUAL, DIRECTION_UP, DIRECTION_DOWN };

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

bool request_shows(const struct settings *settings, const struct stored_table *table);

#endif
