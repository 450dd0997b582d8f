#include "json/json.h"

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS /* Without them a long array takes quadratic time. */
#include <jsmn.h>

#include "base/alloc.h"
#include "base/error.h"
#include "json/escape.h"

static struct json value_at(struct text raw)
{
    return (struct json){.raw = raw, .type = json_type_of(raw.data[0]), .span = 1};
}

/* Backwards, so that the spans of a container's contents are known before its own. */
static void convert_tokens(struct json *values, const jsmntok_t *tokens, size_t count,
                           const char *text)
{
    for (size_t i = count; i-- > 0;) {
        int quote = tokens[i].type == JSMN_STRING;
        struct json *value = &values[i];

        *value =
            value_at(text_between(text + tokens[i].start - quote, text + tokens[i].end + quote));
        if (value->type < JSON_ARRAY)
            continue;
        value->count = (uint32_t)tokens[i].size;
        for (uint32_t left = value->count << (value->type == JSON_OBJECT); left > 0; left--)
            value->span += value[value->span].span;
    }
}

const struct json *json_parse(struct json_parser *parser, struct text text,
                              struct json_error *error)
{
    size_t count = json_validate(text, error);
    jsmn_parser jsmn;

    if (count == 0)
        return NULL;
    if (count > parser->capacity) {
        parser->capacity = count + count / 4;
        parser->values = alloc_resize(parser->values, parser->capacity, sizeof(struct json));
    }
    if (count > parser->token_capacity) {
        parser->token_capacity = count + count / 4;
        parser->tokens = alloc_resize(parser->tokens, parser->token_capacity, sizeof(jsmntok_t));
    }
    if (count == 1) { /* Strict jsmn refuses a bare number or literal. */
        parser->values[0] = value_at(text_trim(text));
        return parser->values;
    }
    jsmn_init(&jsmn);
    if (jsmn_parse(&jsmn, text.data, text.size, parser->tokens, (unsigned)count) != (int)count)
        BUG("jsmn disagrees with the validator");
    convert_tokens(parser->values, parser->tokens, count, text.data);
    return parser->values;
}

void json_parser_free(struct json_parser *parser)
{
    free(parser->values);
    free(parser->tokens);
    *parser = (struct json_parser){0};
}

static struct text unquoted(const struct json *value)
{
    size_t quote = value->type == JSON_STRING;

    return (struct text){value->raw.data + quote, value->raw.size - 2 * quote};
}

struct text json_text(const struct json *value, struct buffer *scratch)
{
    if (!value)
        return TEXT("");

    struct text text = unquoted(value);

    if (value->type != JSON_STRING || !memchr(text.data, '\\', text.size))
        return text;
    scratch->size = 0;
    json_unescape(scratch, text);
    return buffer_text(scratch);
}

static bool unescaped_is(const struct json *value, const char *string)
{
    struct buffer scratch = {0};
    bool equal = text_is(json_text(value, &scratch), string);

    buffer_free(&scratch);
    return equal;
}

/* Most differ in their first bytes, so there is no look for escapes, or for the length, ahead. */
static inline bool string_is(const struct json *value, const char *string)
{
    const char *at = value->raw.data + 1;

    for (const char *wanted = string; *at != '\\'; at++, wanted++) {
        if (*at == '"')
            return *wanted == '\0';
        if (*at != *wanted)
            return false;
    }
    return unescaped_is(value, string);
}

bool json_string_is(const struct json *value, const char *string)
{
    return json_is(value, JSON_STRING) && string_is(value, string);
}

const struct json *json_member(const struct json *object, const char *key)
{
    const struct json *found = NULL;

    JSON_EACH_KEY (candidate, object)
        if (string_is(candidate, key))
            found = json_value_of(candidate);
    return found;
}

bool json_int(const struct json *value, int64_t *result)
{
    return value && number_parse_int(unquoted(value), result);
}

bool json_real(const struct json *value, double *result)
{
    return value && number_parse_real(unquoted(value), result);
}
