/* Reads a stage of a recipe: its condition, its words and the ${names} in them. */
#ifndef STAGE_H
#define STAGE_H

#include "recipe.h"

/* The recipe's parameters must all be declared. */
struct stage stage_read(struct recipe *recipe, const struct yaml *node);

#endif
