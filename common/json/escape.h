/* Text and numbers into JSON, and strings back out of it. */
#ifndef JSON_ESCAPE_H
#define JSON_ESCAPE_H

#include "base/buffer.h"
#include "base/wide.h"

/* Beyond this, readers that hold numbers as doubles lose digits. */
#define JSON_EXACT_LIMIT (INT64_C(1) << 53)

/* The first byte that is a quote, a backslash, a control or not ASCII; or `end`. */
static inline const char *json_plain_end(const char *at, const char *end)
{
    for (; end - at >= WIDE_SIZE; at += WIDE_SIZE) {
        wide marks = wide_special(wide_load(at));

        if (wide_any(marks))
            return at + wide_first(marks);
    }
    while (at < end && (signed char)*at >= 0x20 && *at != '"' && *at != '\\')
        at++;
    return at;
}

/* Appends any bytes as a quoted string. Invalid UTF-8 becomes U+FFFD. */
void json_add_string(struct buffer *out, struct text text);

/* Appends a number, in quotes if it is beyond JSON_EXACT_LIMIT. */
static inline void json_add_int(struct buffer *out, int64_t value)
{
    bool quoted = value > JSON_EXACT_LIMIT || value < -JSON_EXACT_LIMIT;

    if (quoted)
        buffer_add_char(out, '"');
    buffer_add_int(out, value);
    if (quoted)
        buffer_add_char(out, '"');
}

/* Appends a number, or the string "inf", "-inf" or "nan", for which JSON has none. */
void json_add_real(struct buffer *out, double value);

/*
 * Appends the content of a valid string, given without its quotes. It is never longer than what
 * was given. Half a surrogate pair becomes U+FFFD.
 */
void json_unescape(struct buffer *out, struct text escaped);

#endif
