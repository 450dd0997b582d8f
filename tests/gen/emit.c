#include "emit.h"

#include "base/alloc.h"

void emit(struct buffer *out, const char *format, ...)
{
    char *quoted = alloc_string(format);
    va_list arguments;

    for (char *at = strchr(quoted, '\''); at; at = strchr(at, '\''))
        *at = '"';
    if ((format[0] == ']' || format[0] == '}') && text_ends(buffer_text(out), TEXT(",")))
        out->size--;
    va_start(arguments, format);
    buffer_vprintf(out, quoted, arguments);
    va_end(arguments);
    free(quoted);
}
