/*
 * A recipe, as profpipe-recipe(5) describes it. Loading checks all of it, so that a mistake cannot
 * hide in a branch that is seldom taken, and filling it in cannot fail.
 */
#ifndef RECIPE_H
#define RECIPE_H

#include "stage.h"

struct recipe {
    const char *path;
    const char *summary, *description, *manual;
    const struct yaml *examples; /* a list of text, or NULL */
    struct parameters parameters;
    struct stages stages;
};

/* `path` is borrowed. */
struct recipe *recipe_load(const char *path);

#endif
