#include "json/escape.h"

#include <math.h>

#include "base/utf8.h"

/* Characters with a short escape, and the letter of each. */
static const char shortened[] = "\"\\\b\f\n\r\t/", letters[] = "\"\\bfnrt/";

/* Appends the character at `at`, which is not plain, and returns what follows it. */
static const char *add_special(struct buffer *out, const char *at, const char *end)
{
    uint32_t point;
    size_t length = utf8_decode(at, end, &point);

    if (length == 0) {
        buffer_add(out, TEXT(UTF8_REPLACEMENT));
        return at + utf8_malformed_size(at, end);
    }

    const char *known = point > 0 && point < 0x80 ? strchr(shortened, *at) : NULL;

    if (known) {
        buffer_add_char(out, '\\');
        buffer_add_char(out, letters[known - shortened]);
    } else if (utf8_is_control(point)) {
        buffer_printf(out, "\\u%04x", (unsigned)point);
    } else {
        buffer_add_bytes(out, at, length);
    }
    return at + length;
}

void json_add_string(struct buffer *out, struct text text)
{
    buffer_add_char(out, '"');
    while (text.size) {
        const char *end = text_end(text), *special = json_plain_end(text.data, end);

        buffer_add(out, text_between(text.data, special));
        text = text_between(special < end ? add_special(out, special, end) : end, end);
    }
    buffer_add_char(out, '"');
}

void json_add_real(struct buffer *out, double value)
{
    if (isfinite(value)) {
        char *end = buffer_reserve(out, NUMBER_SIZE);

        out->size += number_format_real(end, value);
    } else {
        buffer_add_string(out, isnan(value) ? "\"nan\"" : value > 0 ? "\"inf\"" : "\"-inf\"");
    }
}

static uint32_t hex_value(const char *digits)
{
    uint32_t value = 0;

    for (int i = 0; i < 4; i++)
        value = value << 4 | (uint32_t)(digits[i] <= '9' ? digits[i] - '0' : (digits[i] & 7) + 9);
    return value;
}

/* Takes the four digits after a "\u", and the second half if they begin a surrogate pair. */
static uint32_t take_code_point(struct text *escaped)
{
    uint32_t high = hex_value(escaped->data);

    *escaped = text_after(*escaped, 4);
    if (high < 0xd800 || high > 0xdfff)
        return high;

    uint32_t low = text_starts(*escaped, TEXT("\\u")) ? hex_value(escaped->data + 2) : 0;

    if (high > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return 0xfffd;
    *escaped = text_after(*escaped, 6);
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

void json_unescape(struct buffer *out, struct text escaped)
{
    for (const char *slash; (slash = memchr(escaped.data, '\\', escaped.size));) {
        char bytes[4];

        buffer_add(out, text_between(escaped.data, slash));
        escaped = text_between(slash + 2, text_end(escaped));
        if (slash[1] == 'u')
            buffer_add_bytes(out, bytes, utf8_encode(bytes, take_code_point(&escaped)));
        else
            buffer_add_char(out, shortened[strchr(letters, slash[1]) - letters]);
    }
    buffer_add(out, escaped);
}
