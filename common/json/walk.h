/* One pass over a text, which checks it against RFC 8259 and strict UTF-8, and can build a tree. */
#ifndef JSON_WALK_H
#define JSON_WALK_H

#include "base/text.h"

enum {
    JSON_DEPTH_LIMIT = 200,
    JSON_SIZE_LIMIT = 1 << 30, /* jsmn counts bytes in an int */
};

enum json_type {
    JSON_NULL,
    JSON_FALSE,
    JSON_TRUE,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT
};

/* The type of the sound value that begins with this byte. */
enum json_type json_type_of(char first);

/* Values lie in document order: a container, then its contents; a key, then its value. */
struct json {
    struct text raw; /* as written, with its quotes or brackets */
    enum json_type type;
    uint32_t count; /* of items or members */
    uint32_t span;  /* values from here to the next sibling */
};

/* All zero to begin with. Reusing one for many documents allocates only for the largest. */
struct json_parser {
    struct json *values;
    void *tokens;
    size_t capacity, token_capacity;
};

struct json_error {
    size_t offset;
    const char *cause;
};

enum { JSON_FOLD_NOTHING = 0 };

/*
 * The number of keys and values in a sound document; or 0, with `error` set. Unless `parser` is
 * NULL, they go to its `values`. See json_outline() for `fold_depth`.
 */
size_t json_walk(struct json_parser *parser, struct text text, int fold_depth,
                 struct json_error *error);

static inline size_t json_validate(struct text text, struct json_error *error)
{
    return json_walk(NULL, text, JSON_FOLD_NOTHING, error);
}

/* The end of the sound value that `text` begins with, or NULL. */
const char *json_skip_value(struct text text);

#endif
