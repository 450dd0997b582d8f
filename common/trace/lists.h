/*
 * Arrays that have been lexed before. Operators carry their shapes and types as nested arrays,
 * which are slow to lex, and a model runs the same operators in the same order over and over. So
 * the last few arrays foretell the next, and one comparison confirms it.
 */
#ifndef TRACE_LISTS_H
#define TRACE_LISTS_H

#include "base/intern.h"
#include "trace/lexer.h"

enum { LIST_GUESSES = 1 << 14 };

/* All zero to begin with. */
struct lists {
    struct intern known;
    uint64_t history;               /* a few bits for each of the latest */
    uint16_t guesses[LIST_GUESSES]; /* by history: a known array's id plus one */
};

/* As lex_value() at an opening bracket. The depth must be the same in every call. */
const char *lex_list(struct lexer *lexer, struct lists *lists, const char *at, struct token *token,
                     int depth);

#endif
