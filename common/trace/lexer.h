/*
 * JSON as trace writers really write it. They paste strings in with little escaping, so besides the
 * grammar this takes the faults listed in enum repair, and records that it did.
 *
 * Each function reads at `at` and returns what follows, or NULL after a fault. The text is followed
 * by zeros (INPUT_PADDING), which no rule accepts, so the inner loops never test for its end. A
 * fault at or past `end` means only that more text is needed.
 */
#ifndef TRACE_LEXER_H
#define TRACE_LEXER_H

#include "base/buffer.h"
#include "base/wide.h"

/* How far past a quote the lexer may look to tell whether it ends a string. */
enum { LEXER_LOOKAHEAD = 4096 };

enum repair {
    REPAIR_CONTROL = 1 << 0,   /* a raw control byte in a string */
    REPAIR_UTF8 = 1 << 1,      /* bytes that are not UTF-8 */
    REPAIR_BACKSLASH = 1 << 2, /* a backslash that begins no escape */
    REPAIR_QUOTE = 1 << 3,     /* a quote inside a string */
    REPAIR_COMMA = 1 << 4,     /* a comma with no value before or after it */
    REPAIR_NUMBER = 1 << 5,    /* inf or nan, as printf writes them */
};

enum token_type {
    TOKEN_STRING,  /* its text is its content */
    TOKEN_ESCAPED, /* a string with escapes to undo */
    TOKEN_NUMBER,
    TOKEN_NULL,
    TOKEN_OTHER, /* an array, an object, true, false, inf or nan */
};

struct token {
    struct text text; /* as written, but without a string's quotes */
    enum token_type type;
};

struct lexer {
    const char *end;
    bool loose_quotes; /* a quote ends a string only where what follows could follow one */
    bool in_name;      /* and the string is an event's name, which another of its keys follows */
    unsigned repairs;
    const char *fault, *fault_at;
};

static inline const char *lex_fail(struct lexer *lexer, const char *at, const char *fault)
{
    lexer->fault = fault;
    lexer->fault_at = at;
    return NULL;
}

static inline const char *lex_space(const char *at)
{
    if ((unsigned char)*at > ' ')
        return at;
    if (*at == ' ' && (unsigned char)at[1] > ' ')
        return at + 1;
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
        uint64_t others = word_load(++at) ^ WORD_OF(' '); /* Indentation goes a word at a time. */

        at += others ? word_first(others) : 8;
    }
    return at;
}

const char *lex_string_slowly(struct lexer *lexer, const char *at, struct token *token);
const char *lex_loose_string(struct lexer *lexer, const char *at, struct token *token);

/* `at` is the opening quote. */
static inline const char *lex_string(struct lexer *lexer, const char *at, struct token *token)
{
    const char *stop = wide_find_special(at + 1);

    if (*stop != '"')
        return lex_string_slowly(lexer, at, token);
    *token = (struct token){text_between(at + 1, stop), TOKEN_STRING};
    return stop + 1;
}

static inline const char *lex_digits(const char *at)
{
    uint64_t marks;

    while (!(marks = word_marks_non_digit(word_load(at))))
        at += 8;
    return at + word_first(marks);
}

/* Anything but a string or a plain decimal. */
const char *lex_other(struct lexer *lexer, const char *at, struct token *token, int depth);

/* Any value, within `depth` containers. */
static ALWAYS_INLINE const char *lex_value(struct lexer *lexer, const char *at, struct token *token,
                                           int depth)
{
    if (*at == '"')
        return lexer->loose_quotes ? lex_loose_string(lexer, at, token)
                                   : lex_string(lexer, at, token);
    if ((unsigned)(*at - '0') > 9)
        return lex_other(lexer, at, token, depth);

    const char *stop = *at == '0' ? at + 1 : lex_digits(at);

    if (*stop == '.' && (unsigned)(stop[1] - '0') <= 9)
        stop = lex_digits(stop + 1);
    if (*stop == '.' || (*stop | 0x20) == 'e')
        return lex_other(lexer, at, token, depth);
    *token = (struct token){text_between(at, stop), TOKEN_NUMBER};
    return stop;
}

/* A key, its colon and the space after that. */
static inline const char *lex_key(struct lexer *lexer, const char *at, struct token *key)
{
    if (*at != '"')
        return lex_fail(lexer, at, "expected a key in double quotes");
    if (!(at = lex_string(lexer, at, key)))
        return NULL;
    at = lex_space(at);
    return *at == ':' ? lex_space(at + 1) : lex_fail(lexer, at, "expected ':'");
}

/* After an opening bracket or a comma: moves to the next member, or to the closing bracket. */
static inline const char *lex_first(struct lexer *lexer, const char *at)
{
    while (*(at = lex_space(at)) == ',') {
        lexer->repairs |= REPAIR_COMMA;
        at++;
    }
    return at;
}

/* The same after a member. It passes NULL on. */
static inline const char *lex_next(struct lexer *lexer, const char *at, char close)
{
    if (!at || *(at = lex_space(at)) == close)
        return at;
    if (*at != ',')
        return lex_fail(lexer, at, close == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
    if (*(at = lex_first(lexer, at + 1)) == close)
        lexer->repairs |= REPAIR_COMMA;
    return at;
}

/* A string's content, or any other token as written. It may lie in `scratch`. */
struct text token_text(const struct token *token, struct buffer *scratch);

#endif
