/*
 * A quick way into large documents: one pass checks the text and builds the tree, and long lists
 * can stay folded, so that the tree of only one item is in memory at a time. It accepts what
 * json_parse() accepts, and tests hold it against that.
 */
#ifndef JSON_OUTLINE_H
#define JSON_OUTLINE_H

#include "json/json.h"

enum { JSON_FOLD_NOTHING = 0 };

/*
 * As json_parse(), except that the items of arrays that lie `fold_depth` below the root are folded:
 * they have their type and their text, but seem empty.
 */
const struct json *json_outline(struct json_parser *parser, struct text text, int fold_depth,
                                struct json_error *error);

/* Only the check. */
bool json_is_sound(struct text text, struct json_error *error);

/* The whole tree of a value that may be folded. It lasts until `parser` is next used. */
const struct json *json_unfold(struct json_parser *parser, const struct json *value);

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its first argument. */
#define JSON_EACH_UNFOLDED(item, array, parser)                                                    \
    for (const struct json *item,                                                                  \
         *item##_folded = json_is(array, JSON_ARRAY) ? (array) + 1 : NULL;                         \
         item##_folded && item##_folded < (array) + (array)->span &&                               \
         ((item) = json_unfold(parser, item##_folded));                                            \
         item##_folded += item##_folded->span)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
