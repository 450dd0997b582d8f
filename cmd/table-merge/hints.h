/*
 * The members that describe a table or a column. Of those that sources give, only the ones on which
 * all agree are kept, so the result does not depend on which source came first.
 */
#ifndef HINTS_H
#define HINTS_H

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

/* Appends what a person would read in plain JSON: a string's content, or else all of it. */
void add_json_content(struct buffer *out, struct text json);

/* `omitted`, here and below, is names in quotes: "\"id\" \"key\"". `object` may be NULL. */
void hints_agree(struct hints *hints, const struct json *object, const char *omitted);

/* Appends them as members, each with a comma in front. */
void hints_write(struct buffer *out, const struct hints *hints, const char *omitted);

/* As JSON; "" if there is none. */
struct text hints_get(const struct hints *hints, const char *name);

/* Appends the hint's content, or `fallback` if there is none. */
void hints_text(struct buffer *out, const struct hints *hints, const char *name,
                struct text fallback);

static inline bool hints_is_detail(const struct hints *hints)
{
    return text_is(hints_get(hints, "detail"), "true");
}

void hints_free(struct hints *hints);

#endif
