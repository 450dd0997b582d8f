#include "decode/range_names.h"

#include <ctype.h>

static bool take_number(struct text *rest)
{
    size_t size = text_starts(*rest, TEXT("-")), digits = 0;

    for (; size < rest->size && isdigit((unsigned char)rest->data[size]); size++)
        digits++;
    *rest = text_after(*rest, size);
    return digits > 0;
}

static bool take_brackets(struct text *rest, struct text *taken)
{
    size_t depth = 0;

    for (size_t i = 0; text_starts(*rest, TEXT("[")) && i < rest->size; i++) {
        depth += rest->data[i] == '[';
        if (rest->data[i] == ']' && --depth == 0) {
            *taken = (struct text){rest->data, i + 1};
            *rest = text_after(*rest, i + 1);
            return true;
        }
    }
    return false;
}

static bool take_suffix(struct text *rest, struct text *shape)
{
    struct text ids;

    if (text_take(rest, TEXT(", seq = ")) || text_take(rest, TEXT(", op_id = ")) ||
        text_take(rest, TEXT(", stashed seq = ")))
        return take_number(rest);
    if (text_take(rest, TEXT(", sizes = ")))
        return take_brackets(rest, shape);
    return text_take(rest, TEXT(", input_op_ids = ")) && take_brackets(rest, &ids);
}

/* Finds the first comma after which there are suffixes and nothing else. */
static struct range_name without_suffixes(struct text raw)
{
    for (struct text rest = raw;;) {
        const char *comma = rest.size ? memchr(rest.data, ',', rest.size) : NULL;

        if (!comma)
            return (struct range_name){raw, TEXT("")};

        struct range_name clean = {text_between(raw.data, comma), TEXT("")};

        rest = text_between(comma, text_end(raw));
        while (take_suffix(&rest, &clean.shape))
            if (rest.size == 0)
                return clean;
        if (rest.data == comma)
            rest = text_after(rest, 1);
    }
}

static struct text without_addresses(struct text name, struct buffer *scratch)
{
    static const struct text marker = {" at 0x", 6};
    const char *found = text_find(name, marker);

    if (!found)
        return name;
    for (scratch->size = 0; found; found = text_find(name, marker)) {
        const char *end = found + marker.size;

        while (end < text_end(name) && isxdigit((unsigned char)*end))
            end++;
        /* Only within <...>, as Python writes it: "read at 0x10" may be the user's own words. */
        buffer_add(scratch,
                   text_between(name.data, end < text_end(name) && *end == '>' ? found : end));
        name = text_between(end, text_end(name));
    }
    buffer_add(scratch, name);
    return buffer_text(scratch);
}

struct range_name range_name_clean(struct text raw, struct buffer *scratch)
{
    struct range_name clean = without_suffixes(raw);

    if (text_find(clean.name, TEXT(">")))
        clean.name = without_addresses(clean.name, scratch);
    return clean;
}
