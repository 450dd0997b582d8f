#include "json/validate.h"

#include <ctype.h>

#include "base/utf8.h"
#include "json/escape.h"

struct scan {
    const char *at, *end;
    size_t count;
    const char *cause;
};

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

static void skip_space(struct scan *scan)
{
    while (take(scan, ' ') || take(scan, '\n') || take(scan, '\t') || take(scan, '\r'))
        continue;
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

static bool scan_key(struct scan *scan)
{
    skip_space(scan);
    if (peek(scan) != '"')
        return fail(scan, "expected a key in double quotes");
    scan->count++;
    if (!scan_string(scan))
        return false;
    skip_space(scan);
    return take(scan, ':') || fail(scan, "expected ':'");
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

static bool scan_value(struct scan *scan, int depth);

static bool scan_container(struct scan *scan, int depth)
{
    bool is_object = peek(scan) == '{';
    char close = is_object ? '}' : ']';

    if (depth >= JSON_DEPTH_LIMIT)
        return fail(scan, "nested more than 200 deep");
    scan->at++;
    skip_space(scan);
    if (take(scan, close))
        return true;
    do {
        if ((is_object && !scan_key(scan)) || !scan_value(scan, depth + 1))
            return false;
        skip_space(scan);
    } while (take(scan, ','));
    return take(scan, close) ||
           fail(scan, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool scan_value(struct scan *scan, int depth)
{
    skip_space(scan);
    scan->count++;

    int first = peek(scan);

    if (first == '{' || first == '[')
        return scan_container(scan, depth);
    if (first == '"')
        return scan_string(scan);
    if (first == '-' || (first >= '0' && first <= '9'))
        return scan_number(scan);
    return scan_literal(scan);
}

size_t json_validate(struct text text, struct json_error *error)
{
    struct scan scan = {.at = text.data, .end = text_end(text)};

    if (text.size > JSON_SIZE_LIMIT) {
        fail(&scan, "larger than 1 GiB");
    } else if (scan_value(&scan, 0)) {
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
    /* Depth 1, since the value is a member of something. */
    struct scan scan = {.at = text.data, .end = text_end(text)};

    return scan_value(&scan, 1) ? scan.at : NULL;
}
