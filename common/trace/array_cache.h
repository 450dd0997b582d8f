/*
 * Caches arrays that have been lexed. Operators carry their shapes and types as nested arrays,
 * which are slow to lex, and a model runs the same operators in the same order again and again. So
 * the last few arrays predict the next one, and one comparison confirms the prediction.
 */
#ifndef TRACE_ARRAY_CACHE_H
#define TRACE_ARRAY_CACHE_H

#include "base/intern.h"
#include "trace/lexer.h"

enum { ARRAY_GUESSES = 1 << 14 };

/* All zero to begin with. */
struct array_cache {
    struct intern known;
    uint64_t history;                /* a few bits for each of the latest */
    uint16_t guesses[ARRAY_GUESSES]; /* by history: a known array's id plus one */
};

/* As lex_value() at an opening bracket. The depth must be the same in every call. */
const char *lex_cached_array(struct lexer *lexer, struct array_cache *cache, const char *at,
                             struct token *token, int depth);

#endif
