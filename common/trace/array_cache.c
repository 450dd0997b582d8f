#include "trace/array_cache.h"

enum { BITS_FOR_EACH = 8, TEXT_LIMIT = 1 << 20, ARRAY_LIMIT = 4 << 10 };

/* An id plus one, or 0 if the array is not to be remembered. */
static uint16_t learn(struct array_cache *cache, struct text array)
{
    if (array.size > ARRAY_LIMIT)
        return 0;
    if (cache->known.count == UINT16_MAX - 1 || cache->known.strings.size > TEXT_LIMIT) {
        intern_free(&cache->known);
        memset(cache->guesses, 0, sizeof cache->guesses);
    }
    return (uint16_t)(intern_add(&cache->known, 0, array) + 1);
}

const char *lex_cached_array(struct lexer *lexer, struct array_cache *cache, const char *at,
                             struct token *token, int depth)
{
    uint16_t *guess =
        &cache->guesses[(cache->history * UINT64_C(0x9e3779b97f4a7c15) >> 40) % ARRAY_GUESSES];
    struct text known = *guess ? intern_text(&cache->known, *guess - 1U) : TEXT("");
    const char *after;

    if (lexer->loose_quotes)
        return lex_other(lexer, at, token, depth);
    if (*guess && text_starts(text_between(at, lexer->end), known)) {
        *token = (struct token){{at, known.size}, TOKEN_OTHER};
        after = at + known.size;
    } else if ((after = lex_other(lexer, at, token, depth)) && !lexer->repairs) {
        *guess = learn(cache, token->text);
    }
    cache->history = cache->history << BITS_FOR_EACH ^ *guess;
    return after;
}
