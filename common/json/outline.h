/*
 * A quick way into large documents. Long lists can stay folded, so that the tree of only one item
 * is in memory at a time. Tests compare its trees with those of json_parse().
 */
#ifndef JSON_OUTLINE_H
#define JSON_OUTLINE_H

#include "json/json.h"

/*
 * As json_parse(), except that the items of arrays that lie `fold_depth` below the root are folded:
 * they have their type and their text, but seem empty.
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

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument. */
#define JSON_EACH_UNFOLDED(item, array, parser)                                                    \
    for (const struct json *item,                                                                  \
         *item##_folded = json_is(array, JSON_ARRAY) ? (array) + 1 : NULL;                         \
         item##_folded && item##_folded < (array) + (array)->span &&                               \
         ((item) = json_unfold(parser, item##_folded));                                            \
         item##_folded += item##_folded->span)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
