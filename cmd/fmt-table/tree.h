/* Lays out the rows of a table whose `tree` column holds paths. */
#ifndef TREE_H
#define TREE_H

#include "listing.h"

/* The key column that only repeats the last name of each path, or NO_COLUMN. */
size_t tree_find_name_column(const struct stored_table *table);

/*
 * Adds lines for at most `limit` rows, each below its parent. Siblings are ordered by the sums of
 * their subtrees, and the rows kept are those of the largest subtrees, at any depth.
 */
void tree_add_lines(struct listing *listing, size_t limit);

#endif
