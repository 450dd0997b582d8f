/* The items of --table, --columns and --sort, and what they mean for a sheet. */
#ifndef REQUEST_H
#define REQUEST_H

#include "report.h"

enum direction { DIRECTION_USUAL, DIRECTION_UP, DIRECTION_DOWN };

struct request {
    struct text name;  /* [TABLE.]COLUMN */
    struct text title; /* its data is NULL if none was given */
    bool share;
    enum direction direction;
};

struct request request_of_columns(const char *item); /* NAME[%][=Title] */
struct request request_of_sort(const char *item);    /* NAME[%][:asc|:desc] */

/* The column that it names, or NO_COLUMN if it does not apply to this sheet. */
size_t request_find(const struct request *request, const struct stored_table *sheet);

bool request_shows(const struct settings *settings, const struct stored_table *sheet);

/* Dies, listing the valid names, if an item applies to nothing in the report. */
void request_check(const struct settings *settings, const struct report *report);

/*
 * For a format that holds one table: the id of the one that is meant, whose data is NULL if there
 * are none. It names any others on standard error.
 */
struct text request_one_table(const struct settings *settings, const struct report *report);

#endif
