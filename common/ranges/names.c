#include "ranges/names.h"

#include "base/alloc.h"

/* Where nearly every name is new, remembering them only costs memory. */
enum { REMEMBERED_BYTES = 8 << 20 };

void name_choice_compile(struct name_choice *choice, bool ignore_case, const char *option)
{
    choice->patterns = alloc_zeroed(choice->sources.count, sizeof *choice->patterns);
    for (size_t i = 0; i < choice->sources.count; i++)
        pattern_compile(&choice->patterns[i], choice->sources.items[i], ignore_case, option);
}

static bool matches(struct name_choice *choice, struct text name)
{
    for (size_t i = 0; i < choice->sources.count; i++)
        if (pattern_matches(&choice->patterns[i], name))
            return true;
    for (size_t i = 0; choice->names_ignore_case && i < choice->names.count; i++) {
        struct text rest = name;

        if (text_take_start(&rest, choice->names.items[i]) && rest.size == 0)
            return true;
    }
    return list_has(&choice->names, name);
}

bool name_choice_has(struct name_choice *choice, struct text name)
{
    if (name_choice_is_empty(choice))
        return false;
    if (choice->seen.strings.size > REMEMBERED_BYTES)
        intern_free(&choice->seen);

    size_t known = choice->seen.count;
    uint32_t id = intern_add(&choice->seen, 0, name);

    if (id == known) {
        ALLOC_GROW(choice->matched, choice->capacity, known + 1);
        choice->matched[id] = matches(choice, name);
    }
    return choice->matched[id];
}

void name_choice_describe(const struct name_choice *choice, struct buffer *out)
{
    list_join(&choice->names, out);
    for (size_t i = 0; i < choice->sources.count; i++)
        buffer_printf(out, "%s/%s/", i + choice->names.count ? ", " : "", choice->sources.items[i]);
}

void name_choice_free(struct name_choice *choice)
{
    for (size_t i = 0; i < choice->sources.count; i++)
        pattern_free(&choice->patterns[i]);
    free(choice->patterns);
    free(choice->matched);
    intern_free(&choice->seen);
    list_free(&choice->names);
    list_free(&choice->sources);
}
