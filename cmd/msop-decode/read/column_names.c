#include "column_names.h"

#include <ctype.h>

#include "base/alloc.h"
#include "values.h"

void identifier_spell(struct buffer *name, struct text heading, struct spelling spelling)
{
    bool after_gap = true, after_lower = false;

    for (size_t i = 0; i < heading.size && name->size < spelling.limit; i++) {
        unsigned char c = (unsigned char)heading.data[i];
        bool is_plain = c < 0x80 && isalnum(c), is_percent = spelling.keeps_percent && c == '%';
        bool starts_word = after_gap || (spelling.splits_at_capitals && after_lower && isupper(c));

        if (name->size && (is_plain ? starts_word : is_percent))
            buffer_add_char(name, '_');
        if (is_plain)
            buffer_add_char(name, (char)tolower(c));
        else if (is_percent)
            buffer_add_string(name, "pct");
        after_gap = !is_plain;
        after_lower = islower(c);
    }
}

const char *identifiers_claim(struct identifiers *set, struct buffer *name,
                              const char *const *reserved)
{
    size_t known = set->taken.count, stem_size = name->size;
    uint32_t stem = intern_add(&set->taken, 0, buffer_text(name)), id = stem;

    ALLOC_GROW(set->repeats, set->capacity, known + 1);
    while (id < known || name_is_among(buffer_text(name), reserved)) {
        name->size = stem_size;
        buffer_printf(name, "_%lld", (long long)++set->repeats[stem] + 1);
        id = intern_add(&set->taken, 0, buffer_text(name));
    }
    buffer_free(name);
    return intern_text(&set->taken, id).data;
}

const char *identifiers_make(struct identifiers *set, const char *prefix, struct text heading)
{
    struct buffer name = {0};

    buffer_add_string(&name, prefix);
    identifier_spell(&name, heading, (struct spelling){.limit = 80, .keeps_percent = true});
    if (name.size == 0)
        buffer_add_string(&name, "unnamed");
    return identifiers_claim(set, &name, (const char *const[]){"kind", "table", "source", NULL});
}

void identifiers_free(struct identifiers *set)
{
    intern_free(&set->taken);
    free(set->repeats);
}
