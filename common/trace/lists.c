#include "trace/lists.h"

enum { BITS_FOR_EACH = 8, TEXT_LIMIT = 1 << 20, LIST_LIMIT = 4 << 10 };

/* An id plus one, or 0 if the array is not to be remembered. */
static uint16_t learn(struct lists *lists, struct text list)
{
    if (list.size > LIST_LIMIT)
        return 0;
    if (lists->known.count == UINT16_MAX - 1 || lists->known.strings.size > TEXT_LIMIT) {
        intern_free(&lists->known);
        memset(lists->guesses, 0, sizeof lists->guesses);
    }
    return (uint16_t)(intern_add(&lists->known, 0, list) + 1);
}

const char *lex_list(struct lexer *lexer, struct lists *lists, const char *at, struct token *token,
                     int depth)
{
    uint16_t *guess =
        &lists->guesses[(lists->history * UINT64_C(0x9e3779b97f4a7c15) >> 40) % LIST_GUESSES];
    struct text known = *guess ? intern_text(&lists->known, *guess - 1U) : TEXT("");
    const char *after;

    if (lexer->loose_quotes)
        return lex_other(lexer, at, token, depth);
    if (*guess && text_starts(text_between(at, lexer->end), known)) {
        *token = (struct token){{at, known.size}, TOKEN_OTHER};
        after = at + known.size;
    } else if ((after = lex_other(lexer, at, token, depth)) && !lexer->repairs) {
        *guess = learn(lists, token->text);
    }
    lists->history = lists->history << BITS_FOR_EACH ^ *guess;
    return after;
}
