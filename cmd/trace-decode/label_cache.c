#include "label_cache.h"

#include "base/alloc.h"

enum { SORTS = 64, TOKEN_TYPES = 8, ABSENT = TOKEN_TYPES - 1, PART_LIMIT = 1 << (LABEL_BITS - 1) };

/* About what a part takes besides its text. */
enum { PART_SIZE = 96 };

static bool has_room(const struct label_cache *labels)
{
    size_t count = labels->parts.count;

    return count < PART_LIMIT &&
           labels->parts.strings.size + labels->text.size + count * PART_SIZE < labels->memory;
}

uint32_t label_cache_find(struct label_cache *labels, unsigned sort,
                          const struct token *const *tokens, size_t count)
{
    uint32_t part = 0;
    bool may_add = has_room(labels);

    for (size_t i = 0; i < count; i++) {
        uint32_t scope = (i ? SORTS + part : sort) * TOKEN_TYPES +
                         (tokens[i] ? (uint32_t)tokens[i]->type : ABSENT);
        struct text text = tokens[i] ? tokens[i]->text : TEXT("");

        part = may_add ? intern_add(&labels->parts, scope, text)
                       : intern_find(&labels->parts, scope, text);
        if (part == INTERN_NONE)
            return NO_LABEL;
    }
    ALLOC_GROW(labels->members, labels->capacity, part + 2);
    return part + 1;
}

void label_cache_keep(struct label_cache *labels, uint32_t label, struct buffer *members)
{
    if (label == NO_LABEL)
        return;
    labels->members[label] = arena_copy(&labels->text, buffer_text(members));
    members->size = 0;
}

void label_cache_free(struct label_cache *labels)
{
    intern_free(&labels->parts);
    arena_free(&labels->text);
    free(labels->members);
}
