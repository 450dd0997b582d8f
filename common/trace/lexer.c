#include "trace/lexer.h"

#include <ctype.h>

#include "base/utf8.h"
#include "json/escape.h"
#include "json/walk.h"

/* The length of the escape that a backslash begins, or 0 if it begins none. */
static size_t escape_size(const char *at)
{
    if (at[1] != 'u')
        return at[1] && strchr("\"\\/bfnrt", at[1]) ? 2 : 0;
    for (size_t i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)at[i]))
            return 0;
    return 6;
}

/*
 * Checks a string's content up to its next unescaped quote, and returns that; or NULL at the end of
 * the text. One bad escape shows that the writer escaped nothing, so all backslashes are then text.
 */
static const char *check_content(struct lexer *lexer, const char *at, bool *escaped,
                                 bool *unescaped)
{
    while ((at = json_plain_end(at, lexer->end)) < lexer->end) {
        uint32_t point;
        size_t size;

        if (*at == '"')
            return at;
        if (*at == '\\') {
            size = escape_size(at);
            *(size ? escaped : unescaped) = true;
            lexer->repairs |= size ? 0 : REPAIR_BACKSLASH;
        } else {
            size = utf8_decode(at, lexer->end, &point);
            lexer->repairs |= !size ? REPAIR_UTF8 : point < 0x20 ? REPAIR_CONTROL : 0;
        }
        at += size ? size : 1;
    }
    return lex_fail(lexer, lexer->end, "a string has no closing quote");
}

const char *lex_string_slowly(struct lexer *lexer, const char *at, struct token *token)
{
    bool escaped = false, unescaped = false;
    const char *quote = check_content(lexer, at + 1, &escaped, &unescaped);

    if (!quote)
        return NULL;
    *token = (struct token){text_between(at + 1, quote),
                            escaped && !unescaped ? TOKEN_ESCAPED : TOKEN_STRING};
    return quote + 1;
}

static bool begins_with_event_key(struct text rest)
{
    static const char *const keys[] = {"\"pid\"", "\"tid\"", "\"ts\"",   "\"dur\"",
                                       "\"ph\"",  "\"cat\"", "\"args\"", "\"id\""};

    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_take(&rest, text_of(keys[i])))
            return *lex_space(rest.data) == ':';
    return false;
}

/* Whether the text after a quote reads as the structure around a string, not as more of it. */
static bool ends_string(const struct lexer *lexer, const char *after)
{
    const char *at = lex_space(after);

    if (*at == '}' || *at == ']') {
        const char *next = lex_space(at + 1);

        if (lexer->in_name && *next == ',')
            return *at == '}' && *lex_space(next + 1) == '{';
        return (*next == ',' || *next == '}' || *next == ']') && (!lexer->in_name || *at == '}');
    }
    if (*at != ',')
        return false;
    if (at[1] == '\n' || at[1] == '\r')
        return true;
    at = lex_space(at + 1);
    return lexer->in_name ? begins_with_event_key(text_between(at, lexer->end)) : *at == '"';
}

/* Past a line's end or another event's time, a string would be swallowing a real fault. */
static bool is_past_string(const char *at, const char *quote)
{
    struct text before = text_between(at, quote);

    if (quote[1] == '\n' || quote[1] == '\r')
        return true;
    return *lex_space(quote + 1) == ':' &&
           (text_ends(before, TEXT("\"ts")) || text_ends(before, TEXT("\"ph")));
}

/* The first quote that could end the string that opens at `at`. */
static const char *first_end(struct lexer *lexer, const char *at)
{
    for (const char *quote = at;;) {
        if (!(quote = memchr(quote + 1, '"', (size_t)(lexer->end - quote - 1))))
            return lex_fail(lexer, lexer->end, "a string has no closing quote");
        if (ends_string(lexer, quote + 1))
            return quote;
        if (is_past_string(at, quote))
            return lex_fail(lexer, quote, "a string has no closing quote");
    }
}

/*
 * JSON that was pasted into a string, such as {"a": {"b": "c"}}, has quotes that look like its end.
 * So a string with quotes in it goes on until its brackets close, if they do so soon on that line.
 */
static const char *balanced_end(const struct lexer *lexer, const char *at, const char *first)
{
    enum { REACH = LEXER_LOOKAHEAD / 2 };
    int64_t depth = 0;

    if (!memchr(at + 1, '"', (size_t)(first - at - 1)))
        return first;
    for (const char *next = at + 1; next < lexer->end && next - first < REACH; next++) {
        depth += (*next == '{' || *next == '[') - (*next == '}' || *next == ']');
        if (next < first)
            continue;
        if (*next == '"' && depth == 0 && ends_string(lexer, next + 1))
            return next;
        if (depth < 0 || *next == '\n' || (*next == '"' && is_past_string(at, next)))
            break;
    }
    return first;
}

const char *lex_loose_string(struct lexer *lexer, const char *at, struct token *token)
{
    const char *quote = first_end(lexer, at);
    bool escaped = false, unescaped = false;

    if (!quote)
        return NULL;
    quote = balanced_end(lexer, at, quote);

    struct lexer content = {.end = quote};

    for (const char *inner = at;
         (inner = check_content(&content, inner + 1, &escaped, &unescaped));)
        content.repairs |= REPAIR_QUOTE;
    /* A final backslash took the closing quote for an escape. */
    for (const char *slash = quote; slash[-1] == '\\'; slash--)
        if (slash[-2] != '\\' && (quote - slash) % 2 == 0) {
            content.repairs |= REPAIR_BACKSLASH;
            unescaped = true;
        }
    lexer->repairs |= content.repairs;
    *token = (struct token){text_between(at + 1, quote),
                            escaped && !unescaped ? TOKEN_ESCAPED : TOKEN_STRING};
    return quote + 1;
}

static const char *lex_container(struct lexer *lexer, const char *at, int depth)
{
    char close = *at == '{' ? '}' : ']';
    struct token ignored;

    if (depth >= JSON_DEPTH_LIMIT)
        return lex_fail(lexer, at, "nested more than 200 deep");
    for (at = lex_first(lexer, at + 1); at && *at != close; at = lex_next(lexer, at, close))
        if (close == ']' || (at = lex_key(lexer, at, &ignored)))
            at = lex_value(lexer, at, &ignored, depth + 1);
    return at ? at + 1 : NULL;
}

static const char *lex_some_digits(struct lexer *lexer, const char *at)
{
    const char *stop = lex_digits(at);

    return stop > at ? stop : lex_fail(lexer, at, "expected a digit");
}

static const char *lex_number(struct lexer *lexer, const char *at)
{
    at += *at == '-';
    at = *at == '0' ? at + 1 : lex_digits(at);
    if (*at == '.' && !(at = lex_some_digits(lexer, at + 1)))
        return NULL;
    if ((*at | 0x20) == 'e')
        return lex_some_digits(lexer, at + 1 + (at[1] == '+' || at[1] == '-'));
    return at;
}

static const char *lex_word(struct lexer *lexer, const char *at)
{
    static const char *const words[] = {"true", "false", "null",     "inf",       "-inf",
                                        "nan",  "-nan",  "Infinity", "-Infinity", "NaN"};
    enum { STANDARD_WORDS = 3 };
    struct text rest = text_between(at, lexer->end);

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (text_starts(rest, text_of(words[i]))) {
            lexer->repairs |= i < STANDARD_WORDS ? 0 : REPAIR_NUMBER;
            return at + strlen(words[i]);
        }
        if (text_starts(text_of(words[i]), rest))
            return lex_fail(lexer, lexer->end, "expected a value");
    }
    return lex_fail(lexer, at, "expected a value");
}

const char *lex_other(struct lexer *lexer, const char *at, struct token *token, int depth)
{
    bool is_container = *at == '[' || *at == '{';
    bool is_number = (unsigned)(at[*at == '-'] - '0') <= 9;
    const char *stop = is_container ? lex_container(lexer, at, depth)
                       : is_number  ? lex_number(lexer, at)
                                    : lex_word(lexer, at);

    if (stop)
        *token =
            (struct token){text_between(at, stop), is_number                      ? TOKEN_NUMBER
                                                   : at[0] == 'n' && at[1] == 'u' ? TOKEN_NULL
                                                                                  : TOKEN_OTHER};
    return stop;
}

struct text token_text(const struct token *token, struct buffer *scratch)
{
    if (token->type != TOKEN_ESCAPED)
        return token->text;
    scratch->size = 0;
    json_unescape(scratch, token->text);
    return buffer_text(scratch);
}
