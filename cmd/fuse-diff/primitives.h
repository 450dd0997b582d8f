/* The primitive operations that a kernel computes, judged by its name and its operator. */
#ifndef PRIMITIVES_H
#define PRIMITIVES_H

#include "base/text.h"

enum primitive {
    DOES_ADD = 1 << 0,
    DOES_SUB = 1 << 1,
    DOES_MUL = 1 << 2,
    DOES_DIV = 1 << 3,
    DOES_NEG = 1 << 4,
    DOES_POW = 1 << 5,
    DOES_ROOT = 1 << 6,
    DOES_EXP = 1 << 7,
    DOES_ROUND = 1 << 8,
    DOES_MAX = 1 << 9, /* also min, abs and clamp */
    DOES_SUM = 1 << 10,
    DOES_TRIG = 1 << 11,
    DOES_SIGMOID = 1 << 12, /* also tanh and erf */
    DOES_SILU = 1 << 13,
    DOES_GELU = 1 << 14,
    DOES_RELU = 1 << 15,
    DOES_MASK = 1 << 16,
    DOES_DROPOUT = 1 << 17,
    DOES_CAT = 1 << 18,
    DOES_COPY = 1 << 19,
    DOES_FILL = 1 << 20,
    DOES_INDEX = 1 << 21,
    DOES_NORM = 1 << 22,
    DOES_ROPE = 1 << 23,
    DOES_SOFTMAX = 1 << 24,
    DOES_QUANT = 1 << 25,
    DOES_CACHE = 1 << 26,
    DOES_REDUCE = 1 << 27, /* in a matrix multiply, it joins the parts that another kernel left */
    DOES_BACKWARD = 1 << 28,
};

/* The primitives among the words of snake_case, camelCase or a mangled name. */
unsigned primitives_in(struct text text);

/* The first word that names a primitive, in lower case; or NULL. */
const char *primitives_first_word(struct text text);

#endif
