/* A recipe's own command line: its --help, and the values of its operands and options. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "cli/options.h"
#include "recipe.h"

/*
 * `words` starts with the recipe's name, and `extra` is the option that every recipe has.
 * Afterwards each parameter holds its values, defaults included.
 */
void arguments_parse(struct recipe *recipe, struct list words, const struct option *extra);

#endif
