/*
 * Where recipes are kept: the folders in PROFPIPE_RECIPES, then the installed one. The first file
 * of a name hides the others.
 */
#ifndef CATALOG_H
#define CATALOG_H

#include "base/arena.h"
#include "cli/list.h"

/* Holds all that is found, read or derived, until the process ends. */
extern struct arena recipe_arena;

/* A name that has a slash or a YAML ending is itself the path. NULL if there is no such recipe. */
const char *catalog_find(const char *name);

/* parts/NAME.yaml, beside the recipe or else in those folders; or NULL. */
const char *catalog_find_part(const char *name, const char *recipe_path);

/* The name of every recipe, in byte order. */
struct list catalog_names(void);

#endif
