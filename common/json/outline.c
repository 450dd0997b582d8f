/*
 * Each step takes a position and returns the next, or NULL at a fault. Tokens of the rarer kinds,
 * and saying what a fault is, are left to the validator.
 */
#include "json/outline.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/wide.h"

struct walk {
    const char *end;
    struct json_parser *parser;
    size_t count;
    int fold_depth;
};

static inline bool is_at(const struct walk *walk, const char *at, char c)
{
    return at < walk->end && *at == c;
}

static inline const char *pass_space(const struct walk *walk, const char *at)
{
    while (at < walk->end && *at <= ' ' &&
           (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

static inline const char *pass_string(const struct walk *walk, const char *start)
{
    for (const char *at = start + 1; walk->end - at >= WIDE_SIZE; at += WIDE_SIZE) {
        wide marks = wide_special(wide_load(at));

        if (wide_any(marks)) {
            at += wide_first(marks);
            if (*at == '"')
                return at + 1;
            break;
        }
    }
    return json_skip_value(text_between(start, walk->end));
}

static inline size_t add_value(struct walk *walk, struct text raw, enum json_type type)
{
    struct json_parser *parser = walk->parser;

    if (walk->count == parser->capacity) {
        parser->capacity = 2 * parser->capacity + 64;
        parser->values = alloc_resize(parser->values, parser->capacity, sizeof *parser->values);
    }
    parser->values[walk->count] = (struct json){.raw = raw, .type = type, .span = 1};
    return walk->count++;
}

static inline const char *walk_string(struct walk *walk, const char *at, bool is_kept)
{
    const char *after = pass_string(walk, at);

    if (after && is_kept)
        add_value(walk, text_between(at, after), JSON_STRING);
    return after;
}

static inline const char *walk_key(struct walk *walk, const char *at, bool is_kept)
{
    if (!is_at(walk, at, '"') || !(at = walk_string(walk, at, is_kept)))
        return NULL;
    at = pass_space(walk, at);
    return is_at(walk, at, ':') ? pass_space(walk, at + 1) : NULL;
}

static const char *walk_container(struct walk *walk, const char *at, int depth, bool is_kept);

static inline const char *walk_value(struct walk *walk, const char *at, int depth, bool is_kept,
                                     bool is_folded)
{
    if (is_at(walk, at, '"'))
        return walk_string(walk, at, is_kept);

    bool is_container = is_at(walk, at, '{') || is_at(walk, at, '[');
    const char *after = is_container ? walk_container(walk, at, depth, is_kept && !is_folded)
                                     : json_skip_value(text_between(at, walk->end));

    if (after && is_kept && (is_folded || !is_container))
        add_value(walk, text_between(at, after), json_type_of(*at));
    return after;
}

static const char *walk_container(struct walk *walk, const char *at, int depth, bool is_kept)
{
    bool is_object = *at == '{', folds = !is_object && depth + 1 == walk->fold_depth;
    char close = is_object ? '}' : ']';
    size_t place = is_kept ? add_value(walk, (struct text){at}, json_type_of(*at)) : 0;
    uint32_t count = 0;

    if (depth >= JSON_DEPTH_LIMIT)
        return NULL;
    for (at = pass_space(walk, at + 1); !is_at(walk, at, close); at = pass_space(walk, at)) {
        if (count++ > 0) {
            if (!is_at(walk, at, ','))
                return NULL;
            at = pass_space(walk, at + 1);
        }
        if ((is_object && !(at = walk_key(walk, at, is_kept))) ||
            !(at = walk_value(walk, at, depth + 1, is_kept, folds)))
            return NULL;
    }
    if (is_kept) {
        struct json *value = &walk->parser->values[place];

        value->raw = text_between(value->raw.data, at + 1);
        value->count = count;
        value->span = (uint32_t)(walk->count - place);
    }
    return at + 1;
}

static bool walk_document(struct json_parser *parser, struct text text, int fold_depth,
                          struct json_error *error)
{
    struct walk walk = {text_end(text), parser, .fold_depth = fold_depth};
    const char *after =
        text.size > JSON_SIZE_LIMIT
            ? NULL
            : walk_value(&walk, pass_space(&walk, text.data), 0, parser != NULL, false);

    if (after && pass_space(&walk, after) == walk.end)
        return true;
    if (json_validate(text, error))
        BUG("the outline disagrees with the validator");
    return false;
}

const struct json *json_outline(struct json_parser *parser, struct text text, int fold_depth,
                                struct json_error *error)
{
    return walk_document(parser, text, fold_depth, error) ? parser->values : NULL;
}

bool json_is_sound(struct text text, struct json_error *error)
{
    return walk_document(NULL, text, JSON_FOLD_NOTHING, error);
}

const struct json *json_unfold(struct json_parser *parser, const struct json *value)
{
    struct json_error error;

    if (!json_outline(parser, value->raw, JSON_FOLD_NOTHING, &error))
        BUG("a value that was sound no longer is");
    return parser->values;
}
