#include "base/text.h"

#include <strings.h>

int text_compare(struct text a, struct text b)
{
    size_t shared = size_min(a.size, b.size);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;

    return order ? order : COMPARE(a.size, b.size);
}

const char *text_find(struct text text, struct text needle)
{
    return text.size < needle.size ? NULL : memmem(text.data, text.size, needle.data, needle.size);
}

bool text_all_digits(struct text text)
{
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] < '0' || text.data[i] > '9')
            return false;
    return true;
}

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

struct text text_trim(struct text text)
{
    while (text.size && is_space(text.data[0]))
        text = text_after(text, 1);
    while (text.size && is_space(text.data[text.size - 1]))
        text.size--;
    return text;
}

bool text_take_start(struct text *text, const char *start)
{
    size_t size = strlen(start);
    bool has_it = text->size >= size && strncasecmp(text->data, start, size) == 0;

    if (has_it)
        *text = text_after(*text, size);
    return has_it;
}

bool text_take_ending(struct text *text, const char *ending)
{
    size_t size = strlen(ending);
    bool has_it = text->size >= size && strncasecmp(text_end(*text) - size, ending, size) == 0;

    if (has_it)
        text->size -= size;
    return has_it;
}
