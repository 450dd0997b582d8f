#include "text/display.h"

#include <locale.h>
#include <wchar.h>

#include "base/utf8.h"

/* For characters that the C library does not know, which is all of them without a UTF-8 locale. */
static const struct {
    uint32_t first, last;
    size_t width;
} unusual_widths[] = {
    {0x0300, 0x036f, 0}, {0x1100, 0x115f, 2}, {0x1ab0, 0x1aff, 0},   {0x1dc0, 0x1dff, 0},
    {0x200b, 0x200d, 0}, {0x20d0, 0x20ff, 0}, {0x2e80, 0xa4cf, 2},   {0xac00, 0xd7a3, 2},
    {0xf900, 0xfaff, 2}, {0xfe00, 0xfe0f, 0}, {0xfe20, 0xfe2f, 0},   {0xfe30, 0xfe6f, 2},
    {0xff01, 0xff60, 2}, {0xffe0, 0xffe6, 2}, {0x1f300, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
};

void display_init(void)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
}

static bool is_plain(char c)
{
    return c >= ' ' && c <= '~';
}

/* Appends the character at `at`, and returns its length. */
static size_t escape_one(struct buffer *out, const char *at, const char *end)
{
    uint32_t point;
    size_t length = utf8_decode(at, end, &point);

    if (length && !utf8_is_control(point))
        buffer_add_bytes(out, at, length);
    else if (*at == '\n' || *at == '\t' || *at == '\r')
        buffer_add_string(out, *at == '\n' ? "\\n" : *at == '\t' ? "\\t" : "\\r");
    else if (length > 1)
        buffer_printf(out, "\\u%04x", (unsigned)point);
    else
        buffer_printf(out, "\\x%02x", (unsigned char)*at);
    return length ? length : 1;
}

void display_escape(struct buffer *out, struct text text)
{
    while (text.size) {
        size_t size = 0;

        while (size < text.size && is_plain(text.data[size]))
            size++;
        buffer_add_bytes(out, text.data, size);
        if (size < text.size)
            size += escape_one(out, text.data + size, text_end(text));
        text = text_after(text, size);
    }
}

void display_name(struct buffer *out, struct text name)
{
    const char *quote = text_starts(name, TEXT(" ")) || text_ends(name, TEXT(" ")) ? "\"" : "";

    buffer_add_string(out, quote);
    display_escape(out, name.size ? name : TEXT("(unnamed)"));
    buffer_add_string(out, quote);
}

static size_t point_width(uint32_t point)
{
    int width = wcwidth((wchar_t)point);

    if (width >= 0)
        return (size_t)width;
    for (size_t i = 0; i < COUNT_OF(unusual_widths); i++)
        if (point >= unusual_widths[i].first && point <= unusual_widths[i].last)
            return unusual_widths[i].width;
    return 1;
}

/* Removes the first character, and returns its width. */
static inline size_t take_character(struct text *text)
{
    uint32_t point;
    size_t length = is_plain(*text->data) ? 0 : utf8_decode(text->data, text_end(*text), &point);

    *text = text_after(*text, length ? length : 1);
    return length ? point_width(point) : 1;
}

size_t display_width(struct text text)
{
    size_t width = 0;

    while (width < text.size && is_plain(text.data[width]))
        width++;
    for (text = text_after(text, width); text.size;)
        width += take_character(&text);
    return width;
}

struct text display_head(struct text text, size_t width)
{
    struct text rest = text;
    const char *end = text.data;

    for (size_t used = 0; rest.size && (used += take_character(&rest)) <= width;)
        end = rest.data;
    return text_between(text.data, end);
}

struct text display_tail(struct text text, size_t width)
{
    size_t left = display_width(text);

    while (left > width)
        left -= take_character(&text);
    /* A combining mark goes with the character that it was on. */
    for (struct text rest = text; rest.size && take_character(&rest) == 0;)
        text = rest;
    return text;
}

struct text display_take_line(struct text *text, size_t width)
{
    struct text line = display_head(*text, size_max(width, 2));
    size_t size = line.size;

    if (size < text->size) {
        while (size && text->data[size] != ' ')
            size--;
        line.size = size ? size : line.size;
    }
    *text = text_after(*text, line.size);
    while (text_take(text, TEXT(" ")))
        continue;
    return line;
}

void display_repeat(struct buffer *out, const char *piece, size_t count)
{
    for (struct text text = text_of(piece); count; count--)
        buffer_add(out, text);
}

void display_abridge(struct buffer *out, size_t size)
{
    if (out->size <= size)
        return;
    for (out->size = size; out->size && (out->data[out->size] & 0xc0) == 0x80;)
        out->size--;
    buffer_add_string(out, "…");
}
