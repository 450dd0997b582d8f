/*
 * Whole JSON documents, parsed by jsmn. jsmn accepts much that is not JSON, so the text is first
 * held against the grammar of RFC 8259 (walk.h), and no caller sees a malformed tree.
 */
#ifndef JSON_JSON_H
#define JSON_JSON_H

#include "base/buffer.h"
#include "json/walk.h"

/* The root, which lasts as long as `text` and until the next parse; or NULL, with `error` set. */
const struct json *json_parse(struct json_parser *parser, struct text text,
                              struct json_error *error);
void json_parser_free(struct json_parser *parser);

/*
 * As json_parse(), except that the items of arrays that lie `fold_depth` below the root are folded:
 * they have their type and their text, but seem empty. This is the quick way into a large document,
 * since the tree of only one item is in memory at a time.
 */
static inline const struct json *json_outline(struct json_parser *parser, struct text text,
                                              int fold_depth, struct json_error *error)
{
    return json_walk(parser, text, fold_depth, error) ? parser->values : NULL;
}

/* The whole tree of a value that may be folded. It lasts until `parser` is next used. */
static inline const struct json *json_unfold(struct json_parser *parser, const struct json *value)
{
    json_walk(parser, value->raw, JSON_FOLD_NOTHING, &(struct json_error){0});
    return parser->values;
}

/* What follows takes NULL or a value of another type as absent, so that calls can be chained. */

static inline bool json_is(const struct json *value, enum json_type type)
{
    return value && value->type == type;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their first argument. */
#define JSON_EACH_ITEM(item, array)                                                                \
    for (const struct json *item = json_is(array, JSON_ARRAY) ? (array) + 1 : NULL;                \
         (item) && (item) < (array) + (array)->span; (item) += (item)->span)

#define JSON_EACH_KEY(key, object)                                                                 \
    for (const struct json *key = json_is(object, JSON_OBJECT) ? (object) + 1 : NULL;              \
         (key) && (key) < (object) + (object)->span; (key) += 1 + json_value_of(key)->span)

#define JSON_EACH_UNFOLDED(item, array, parser)                                                    \
    for (const struct json *item,                                                                  \
         *item##_folded = json_is(array, JSON_ARRAY) ? (array) + 1 : NULL;                         \
         item##_folded && item##_folded < (array) + (array)->span &&                               \
         ((item) = json_unfold(parser, item##_folded));                                            \
         item##_folded += item##_folded->span)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const struct json *json_value_of(const struct json *key)
{
    return key + 1;
}

/* A key with its value, as written. */
static inline struct text json_member_raw(const struct json *key)
{
    return text_between(key->raw.data, text_end(json_value_of(key)->raw));
}

/* The value for a key, or NULL. Of repeated keys the last counts. */
const struct json *json_member(const struct json *object, const char *key);

bool json_string_is(const struct json *value, const char *string);

/*
 * A string's content, or any other value as written; "" for NULL. The result lies in the document,
 * or in `scratch` (which is overwritten) if there were escapes to undo.
 */
struct text json_text(const struct json *value, struct buffer *scratch);

/* A number, or a string that holds one, as is the custom for those beyond 2^53. */
bool json_int(const struct json *value, int64_t *result);
bool json_real(const struct json *value, double *result);

#endif
