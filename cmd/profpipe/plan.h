/* A recipe with its values filled in: the commands to run, in order. */
#ifndef PLAN_H
#define PLAN_H

#include "recipe.h"

struct step {
    char *path;        /* of the program */
    struct list words; /* from its name on; a NULL follows the last, as exec wants */
};

struct plan {
    struct arena arena;
    struct step steps[STAGE_LIMIT];
    size_t count;
};

/* Dies if a program is not found. The plan borrows from the recipe. */
void plan_make(struct plan *plan, const struct recipe *recipe);
void plan_free(struct plan *plan);

#endif
