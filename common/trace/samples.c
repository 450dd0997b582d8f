#include "trace/samples.h"

#include "json/escape.h"

struct samples samples_of(const struct trace_event *event)
{
    struct text args = event_raw(event, KEY_ARGS);
    struct samples samples = {event, {.end = text_end(args)}};

    if (text_starts(args, TEXT("{")))
        samples.at = lex_first(&samples.lexer, args.data + 1);
    return samples;
}

static bool next_argument(struct samples *samples, struct token *key, struct token *value)
{
    const char *at = samples->at;

    if (!at || *at == '}' || !(at = lex_key(&samples->lexer, at, key)) ||
        !(at = lex_value(&samples->lexer, at, value, 0)))
        return false;
    samples->at = lex_next(&samples->lexer, at, '}');
    return true;
}

bool samples_next(struct samples *samples, struct buffer *members, struct buffer *scratch)
{
    struct token series, value;
    int64_t integer;
    double real;

    for (;; samples->skipped++) {
        if (!next_argument(samples, &series, &value))
            return false;
        if (number_parse_real(value.text, &real))
            break;
    }
    members->size = 0;
    buffer_add(members, TEXT(",\"name\":"));
    json_add_string(members, event_text(samples->event, KEY_NAME, scratch));
    buffer_add(members, TEXT(",\"series\":"));
    json_add_string(members, token_text(&series, scratch));
    buffer_add(members, TEXT(",\"value\":"));
    if (number_parse_int(value.text, &integer))
        json_add_int(members, integer);
    else
        json_add_real(members, real);
    return true;
}
