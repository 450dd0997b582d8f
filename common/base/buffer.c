#include "base/buffer.h"

#include <ctype.h>

#include "base/alloc.h"
#include "base/error.h"

void buffer_grow(struct buffer *buffer, size_t extra)
{
    size_t needed = buffer->size + extra + 1, doubled = 2 * buffer->capacity + 64;

    buffer->capacity = size_max(needed, doubled);
    buffer->data = alloc_resize(buffer->data, buffer->capacity, 1);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list trial;

    va_copy(trial, arguments);
    int size = vsnprintf(NULL, 0, format, trial);
    va_end(trial);
    if (size < 0)
        BUG("a format failed");
    vsnprintf(buffer_reserve(buffer, (size_t)size + 1), (size_t)size + 1, format, arguments);
    buffer->size += (size_t)size;
}

void buffer_add_lower(struct buffer *buffer, struct text text)
{
    for (size_t i = 0; i < text.size; i++)
        buffer_add_char(buffer, (char)tolower((unsigned char)text.data[i]));
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}
