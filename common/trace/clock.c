#include "trace/clock.h"

#include "stream/record.h"

enum { WHOLE_DIGITS = 16, DECIMALS = 3 };

/* The value of `count` digits, from 0 to 8. */
static inline uint64_t digits_value(const char *at, size_t count)
{
    return count ? word_digits_value(word_load(at), count) : 0;
}

/* The usual form alone: digits, and perhaps a point with up to three more. */
static inline bool parse_plain(struct text text, uint64_t *nanos)
{
    static const uint64_t scales[] = {0, 100, 10, 1};
    const char *point = lex_digits(text.data), *end = *point == '.' ? lex_digits(point + 1) : point;
    size_t whole = (size_t)(point - text.data),
           decimals = end > point ? (size_t)(end - point - 1) : 0;
    size_t high = whole > 8 ? whole - 8 : 0;

    if (end != text_end(text) || whole == 0 || whole > WHOLE_DIGITS || decimals > DECIMALS)
        return false;
    *nanos = 1000 * (digits_value(text.data, high) * 100000000 +
                     digits_value(text.data + high, whole - high)) +
             digits_value(point + 1, decimals) * scales[decimals];
    return true;
}

int64_t trace_time(const struct scanner *scanner, enum trace_key key)
{
    const struct token *token = event_find(&scanner->event, key);
    const char *name = trace_key_names[key].data;
    uint64_t plain;
    int64_t nanos;

    if (!token)
        scanner_die(scanner, "the event has no \"%s\"; mend or remove it", name);
    if (parse_plain(token->text, &plain) && plain <= TIME_LIMIT)
        return (int64_t)plain;

    enum number_result result = number_parse_scaled(token->text, DECIMALS, &nanos);

    if (result == NUMBER_INVALID)
        scanner_die(scanner, "the event's \"%s\" is not a number but '%.*s'; mend or remove it",
                    name, TEXT_BRIEF(token->text));
    if (result == NUMBER_TOO_LARGE || nanos > TIME_LIMIT || nanos < -TIME_LIMIT)
        scanner_die(scanner,
                    "the event's \"%s\" of %.*s is over 126 years; times must be in microseconds",
                    name, TEXT_BRIEF(token->text));
    return nanos;
}
