/* The grammar of RFC 8259, with strict UTF-8. */
#ifndef JSON_VALIDATE_H
#define JSON_VALIDATE_H

#include "base/text.h"

enum {
    JSON_DEPTH_LIMIT = 200,
    JSON_SIZE_LIMIT = 1 << 30, /* jsmn counts bytes in an int */
};

struct json_error {
    size_t offset;
    const char *cause;
};

/* The number of keys and values in a sound document; or 0, with `error` set. */
size_t json_validate(struct text text, struct json_error *error);

/* The end of the sound value that `text` begins with, or NULL. */
const char *json_skip_value(struct text text);

#endif
