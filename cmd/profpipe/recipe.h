/*
 * A recipe, as profpipe-recipe(5) describes it. Loading checks all of it, so that a mistake cannot
 * hide in a branch that is seldom taken, and filling it in cannot fail.
 */
#ifndef RECIPE_H
#define RECIPE_H

#include "parameter.h"

enum { RECIPE_FORMAT = 1, STAGE_LIMIT = 64, USE_LIMIT = 64 };

/* Whether a parameter is set or, with a `value`, whether that choice was made. */
struct test {
    const struct parameter *parameter;
    const char *value;
    const struct test *next;
};

/* Holds when one of `any` passes, or there are none, and none of `none` does. */
struct condition {
    const struct test *any, *none;
};

/* Part of a word: the value of `parameter` where there is one, and otherwise `text`. */
struct piece {
    const struct parameter *parameter;
    struct text text;
    const struct piece *next;
};

struct word {
    enum { WORD_TEMPLATE, WORD_FORWARD, WORD_BRANCH } kind;
    const struct piece *pieces;        /* template */
    const struct parameter *forwarded; /* forward */
    struct condition condition;        /* branch */
    const struct word *then, *otherwise;
    const struct word *next;
};

struct stage {
    const struct yaml *program; /* text */
    const struct word *arguments;
    struct condition condition;
};

struct recipe {
    struct arena arena; /* holds everything that is pointed to */
    const char *path;
    const char *summary, *description, *manual;
    const struct yaml *examples; /* a list of text, or NULL */
    struct parameters parameters;
    struct stage stages[STAGE_LIMIT];
    size_t stage_count, use_count;
};

/* `path` is borrowed. */
struct recipe *recipe_load(const char *path);
void recipe_free(struct recipe *recipe);

/*
 * The list with each `use: NAME` replaced by the items under `key` in the part of that name.
 * NULL counts as an empty list.
 */
struct yaml recipe_splice(struct recipe *recipe, const struct yaml *list, const char *key);

#endif
