#include "text/display.h"

#include "base/utf8.h"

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

        while (size < text.size && text.data[size] >= ' ' && text.data[size] <= '~')
            size++;
        buffer_add_bytes(out, text.data, size);
        if (size < text.size)
            size += escape_one(out, text.data + size, text_end(text));
        text = text_after(text, size);
    }
}

void display_abridge(struct buffer *out, size_t size)
{
    if (out->size <= size)
        return;
    for (out->size = size; out->size && (out->data[out->size] & 0xc0) == 0x80;)
        out->size--;
    buffer_add_string(out, "…");
}
