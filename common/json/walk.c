#include "json/walk.h"

#include <ctype.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "json/escape.h"

struct scan {
    const char *at, *end;
    struct json_parser *parser; /* NULL while values are only counted */
    size_t count;
    int fold_depth;
    const char *cause;
};

enum json_type json_type_of(char first)
{
    switch (first) {
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case '"':
        return JSON_STRING;
    case 't':
        return JSON_TRUE;
    case 'f':
        return JSON_FALSE;
    case 'n':
        return JSON_NULL;
    default:
        return JSON_NUMBER;
    }
}

static bool fail(struct scan *scan, const char *cause)
{
    scan->cause = scan->at < scan->end ? cause : "the text ends too soon";
    return false;
}

/* The next byte, or -1 at the end. */
static int peek(const struct scan *scan)
{
    return scan->at < scan->end ? (unsigned char)*scan->at : -1;
}

static bool take(struct scan *scan, char c)
{
    if (peek(scan) != c)
        return false;
    scan->at++;
    return true;
}

static inline void skip_space(struct scan *scan)
{
    for (int c; (c = peek(scan)) <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');)
        scan->at++;
}

static bool scan_digits(struct scan *scan)
{
    const char *start = scan->at;

    while (peek(scan) >= '0' && peek(scan) <= '9')
        scan->at++;
    return scan->at > start || fail(scan, "expected a digit");
}

static bool scan_number(struct scan *scan)
{
    take(scan, '-');
    if (!take(scan, '0') && !scan_digits(scan))
        return false;
    if (take(scan, '.') && !scan_digits(scan))
        return false;
    if (!take(scan, 'e') && !take(scan, 'E'))
        return true;
    if (!take(scan, '+'))
        take(scan, '-');
    return scan_digits(scan);
}

static bool scan_escape(struct scan *scan)
{
    if (take(scan, 'u')) {
        for (int i = 0; i < 4; i++, scan->at++)
            if (!isxdigit(peek(scan)))
                return fail(scan, "\\u needs four hexadecimal digits");
        return true;
    }
    if (peek(scan) <= 0 || !strchr("\"\\/bfnrt", peek(scan)))
        return fail(scan, "unknown escape in a string");
    scan->at++;
    return true;
}

static bool scan_string(struct scan *scan)
{
    for (scan->at++;;) {
        uint32_t point;

        scan->at = json_plain_end(scan->at, scan->end);
        if (take(scan, '"'))
            return true;
        if (take(scan, '\\')) {
            if (!scan_escape(scan))
                return false;
            continue;
        }
        if (peek(scan) < 0x20)
            return fail(scan, "raw control character in a string");

        size_t length = utf8_decode(scan->at, scan->end, &point);

        if (length == 0)
            return fail(scan, "invalid UTF-8");
        scan->at += length;
    }
}

static bool scan_literal(struct scan *scan)
{
    struct text rest = text_between(scan->at, scan->end);

    if (!text_take(&rest, TEXT("true")) && !text_take(&rest, TEXT("false")) &&
        !text_take(&rest, TEXT("null")))
        return fail(scan, "expected a value");
    scan->at = rest.data;
    return true;
}

/* Counts the value that began at `start` and has just ended, and returns its index. */
static inline size_t add_value(struct scan *scan, const char *start, enum json_type type)
{
    struct json_parser *parser = scan->parser;

    if (parser) {
        if (scan->count == parser->capacity) {
            parser->capacity = 2 * parser->capacity + 64;
            parser->values = alloc_resize(parser->values, parser->capacity, sizeof(struct json));
        }
        parser->values[scan->count] = (struct json){text_between(start, scan->at), type, .span = 1};
    }
    return scan->count++;
}

static bool scan_container(struct scan *scan, int depth);

/* The contents of a value that `is_folded` are checked, but are left out of the tree. */
static ALWAYS_INLINE bool scan_value(struct scan *scan, int depth, bool is_folded)
{
    const char *start = scan->at;
    int first = peek(scan);

    if (first == '"') {
        if (!scan_string(scan))
            return false;
    } else if (first != '{' && first != '[') {
        if (!(first == '-' || isdigit(first) ? scan_number(scan) : scan_literal(scan)))
            return false;
    } else if (is_folded) {
        struct scan inner = {scan->at, scan->end};
        bool is_sound = scan_container(&inner, depth);

        scan->at = inner.at;
        scan->cause = inner.cause;
        if (!is_sound)
            return false;
    } else {
        return scan_container(scan, depth);
    }
    add_value(scan, start, json_type_of((char)first));
    return true;
}

static inline bool scan_key(struct scan *scan)
{
    if (peek(scan) != '"')
        return fail(scan, "expected a key in double quotes");
    if (!scan_value(scan, 0, false))
        return false;
    skip_space(scan);
    if (!take(scan, ':'))
        return fail(scan, "expected ':'");
    skip_space(scan);
    return true;
}

static bool scan_container(struct scan *scan, int depth)
{
    bool is_object = peek(scan) == '{', folds = !is_object && depth + 1 == scan->fold_depth;
    size_t index = add_value(scan, scan->at, is_object ? JSON_OBJECT : JSON_ARRAY);
    uint32_t count = 0;

    if (depth >= JSON_DEPTH_LIMIT)
        return fail(scan, "nested more than 200 deep");
    scan->at++;
    for (skip_space(scan); !take(scan, is_object ? '}' : ']'); skip_space(scan)) {
        if (count++ > 0 && !take(scan, ','))
            return fail(scan, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
        skip_space(scan);
        if ((is_object && !scan_key(scan)) || !scan_value(scan, depth + 1, folds))
            return false;
    }
    if (scan->parser) {
        struct json *value = &scan->parser->values[index];

        value->raw = text_between(value->raw.data, scan->at);
        value->count = count;
        value->span = (uint32_t)(scan->count - index);
    }
    return true;
}

size_t json_walk(struct json_parser *parser, struct text text, int fold_depth,
                 struct json_error *error)
{
    struct scan scan = {text.data, text_end(text), parser, .fold_depth = fold_depth};

    skip_space(&scan);
    if (text.size > JSON_SIZE_LIMIT) {
        fail(&scan, "larger than 1 GiB");
    } else if (scan_value(&scan, 0, false)) {
        skip_space(&scan);
        if (scan.at == scan.end)
            return scan.count;
        fail(&scan, "more text after the value");
    }
    *error = (struct json_error){(size_t)(scan.at - text.data), scan.cause};
    return 0;
}

const char *json_skip_value(struct text text)
{
    struct scan scan = {text.data, text_end(text)};

    skip_space(&scan);
    /* Depth 1, since the value is a member of something. */
    return scan_value(&scan, 1, false) ? scan.at : NULL;
}
