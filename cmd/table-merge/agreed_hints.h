/*
 * The members that describe a table or a column. Of those that sources give, only the ones on which
 * all agree are kept, so the result does not depend on which source came first.
 */
#ifndef AGREED_HINTS_H
#define AGREED_HINTS_H

#include "base/arena.h"
#include "json/json.h"

struct hints {
    struct hint {
        struct text name, value; /* both as JSON */
    } * items;                   /* by name */
    size_t count, capacity;
    struct arena text;
    bool is_set;
};

/* Appends the value in one spelling, whatever its spacing and escapes were. */
void add_plain_json(struct buffer *out, const struct json *value);

/* `omitted`, here and below, is names in quotes: "\"id\" \"key\"". `object` may be NULL. */
void hints_agree(struct hints *hints, const struct json *object, const char *omitted);

/* Appends them as members, each with a comma in front. */
void hints_write(struct buffer *out, const struct hints *hints, const char *omitted);

#endif
