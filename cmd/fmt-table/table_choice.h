/* Checks --table, --columns and --sort against the input, and chooses the one table of a CSV. */
#ifndef TABLE_CHOICE_H
#define TABLE_CHOICE_H

#include "sources.h"

/* Dies, listing the valid names, if an item applies to nothing in the input. */
void check_requests(const struct sources *sources);

/*
 * For a format that holds one table: the id of the one that is meant, whose data is NULL if there
 * are none. It names any others on standard error.
 */
struct text choose_one_table(const struct sources *sources);

#endif
