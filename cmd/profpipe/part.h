/* Parts: files of list items that recipes share, and bring in with `use: NAME`. */
#ifndef PART_H
#define PART_H

#include "yaml/tree.h"

enum { RECIPE_FORMAT = 1 };

struct parts {
    const char *recipe_path;
    size_t use_count;
};

/* The list, with each `use` replaced by the part's list named `key`. NULL counts as empty. */
struct yaml parts_expand(struct parts *parts, const struct yaml *list, const char *key);

#endif
