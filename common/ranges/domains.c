#include "ranges/domains.h"

#include "base/alloc.h"
#include "base/error.h"

enum { LISTED_LIMIT = 30 };

bool domain_choice_lookup(struct domain_choice *choice, struct text domain)
{
    size_t known = choice->seen.count;
    uint32_t id = intern_add(&choice->seen, 0, domain);

    if (id == known) {
        ALLOC_GROW(choice->chosen, choice->capacity, known + 1);
        choice->chosen[id] = choice->wanted->count == 0 || list_has(choice->wanted, domain);
    }
    return choice->chosen[id];
}

static void describe_lack(const struct domain_choice *choice, const struct list *missing,
                          struct buffer *out)
{
    const struct intern *seen = &choice->seen;

    buffer_add_string(out, "no domain is named ");
    list_join(missing, out);
    buffer_add_string(out, seen->count ? "; the profile has " : "; the profile has no ranges");
    for (uint32_t i = 0; i < seen->count && i < LISTED_LIMIT; i++)
        buffer_printf(out, "%s%.*s", i ? ", " : "", TEXT_BRIEF(intern_text(seen, i)));
    if (seen->count > LISTED_LIMIT)
        buffer_printf(out, " and %zu more", seen->count - LISTED_LIMIT);
}

bool domain_choice_finish(struct domain_choice *choice, struct filter *filter, bool required)
{
    const struct list *wanted = choice->wanted;
    struct list missing = {0};
    struct buffer message = {0};

    for (size_t i = 0; i < wanted->count; i++)
        if (intern_find(&choice->seen, 0, text_of(wanted->items[i])) == INTERN_NONE)
            list_add(&missing, wanted->items[i]);

    bool found = missing.count == 0 || missing.count < wanted->count;

    if (missing.count > 0) {
        describe_lack(choice, &missing, &message);
        if (required && !found)
            die("%s: %s", filter_source(filter), buffer_string(&message));
        writer_warning(&filter->writer, "absent_domain", "%s", buffer_string(&message));
    }
    list_free(&missing);
    buffer_free(&message);
    intern_free(&choice->seen);
    free(choice->chosen);
    return found;
}
