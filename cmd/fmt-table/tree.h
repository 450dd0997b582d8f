/* Lays out the rows of a sheet whose `tree` column holds paths. */
#ifndef TREE_H
#define TREE_H

#include "view.h"

/* The key column that only repeats the last name of each path, or NO_COLUMN. */
size_t tree_find_twin(const struct stored_table *sheet);

/*
 * Adds lines for at most `limit` rows, each below its parent. Siblings are ordered by the sums of
 * their subtrees, and the rows kept are those of the subtrees that lead, wherever they are.
 */
void tree_add_lines(struct view *view, size_t limit);

#endif
