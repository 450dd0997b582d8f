/*
 * Where recipes are kept: the folders in PROFPIPE_RECIPES, then the installed one. The first file
 * of a name hides the others. Each path that is returned is the caller's to free.
 */
#ifndef CATALOG_H
#define CATALOG_H

#include "base/arena.h"
#include "cli/list.h"

/* A name that has a slash or a YAML ending is itself the path. NULL if there is no such recipe. */
char *catalog_find(const char *name);

/* parts/NAME.yaml, beside the recipe or else in those folders; or NULL. */
char *catalog_find_part(const char *name, const char *recipe_path);

/* The name of every recipe, in byte order. The names live in `arena`. */
struct list catalog_names(struct arena *arena);

#endif
