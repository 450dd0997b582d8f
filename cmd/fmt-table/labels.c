#include "labels.h"

#include "base/alloc.h"
#include "display.h"
#include "shorten.h"

struct entry {
    struct text name, shortened;
    uint32_t id;
};

void labels_add(struct labels *labels, struct text name, size_t width)
{
    if (display_width(name) > width)
        intern_add(&labels->names, (uint32_t)width, name);
}

static int compare_entries(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    int sign = text_compare(a->shortened, b->shortened);

    sign = sign ? sign : text_compare(a->name, b->name);
    return sign ? sign : (a->id > b->id) - (a->id < b->id);
}

/* One more than the offset at which the names part, if they look alike and are not; else 0. */
static size_t confusion(const struct entry *a, const struct entry *b)
{
    size_t same = 0;

    if (!text_equal(a->shortened, b->shortened) || text_equal(a->name, b->name))
        return 0;
    while (same < a->name.size && same < b->name.size && a->name.data[same] == b->name.data[same])
        same++;
    return same + 1;
}

static bool is_continuation(char c)
{
    return ((unsigned char)c & 0xc0) == 0x80;
}

/* The word at `offset`, or as much of it as fits with that place in view. */
static struct text word_at(struct text name, size_t offset, size_t width)
{
    size_t start = offset, end = offset;

    while (end < name.size && !shorten_in_word(name.data[end]))
        end++;
    while (end < name.size && (shorten_in_word(name.data[end]) || name.data[end] == ':'))
        end++;
    while (start > 0 && shorten_in_word(name.data[start - 1]) &&
           (end - start < width || offset - start < width / 2))
        start--;
    while (start > 0 && start < name.size && is_continuation(name.data[start]))
        start--;
    return display_head((struct text){name.data + start, end - start}, width);
}

/* Shortens the name further, to make room for the word in which it differs from its neighbour. */
static void tell_apart(struct buffer *out, struct text name, size_t offset, size_t width)
{
    struct text word = word_at(name, offset, width / 3);

    shorten(out, name, width - display_width(word) - 2);
    buffer_add_string(out, " " ELLIPSIS);
    buffer_add(out, word);
}

void labels_shorten(struct labels *labels)
{
    enum { NARROWEST_TO_TELL_APART = 12 };
    size_t count = labels->names.count;
    struct entry *entries = alloc_zeroed(count, sizeof *entries);
    struct buffer draft = {0};

    labels->shortened = alloc_zeroed(count, sizeof *labels->shortened);
    for (uint32_t id = 0; id < count; id++) {
        struct text name = intern_text(&labels->names, id);

        draft.size = 0;
        shorten(&draft, name, intern_scope(&labels->names, id));
        labels->shortened[id] = arena_copy(&labels->memory, buffer_text(&draft));
        entries[id] = (struct entry){name, labels->shortened[id], id};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++) {
        size_t before = i > 0 ? confusion(&entries[i], &entries[i - 1]) : 0;
        size_t after = i + 1 < count ? confusion(&entries[i], &entries[i + 1]) : 0;
        size_t width = intern_scope(&labels->names, entries[i].id);

        if ((before || after) && width >= NARROWEST_TO_TELL_APART) {
            draft.size = 0;
            tell_apart(&draft, entries[i].name, (before > after ? before : after) - 1, width);
            labels->shortened[entries[i].id] = arena_copy(&labels->memory, buffer_text(&draft));
        }
    }
    buffer_free(&draft);
    free(entries);
}

struct text labels_get(const struct labels *labels, struct text name, size_t width)
{
    uint32_t id = intern_find(&labels->names, (uint32_t)width, name);

    return id == INTERN_NONE ? name : labels->shortened[id];
}

void labels_free(struct labels *labels)
{
    intern_free(&labels->names);
    arena_free(&labels->memory);
    free(labels->shortened);
}
