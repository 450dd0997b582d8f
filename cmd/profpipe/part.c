#include "part.h"

#include "catalog.h"

enum { USE_LIMIT = 64 };

static const struct yaml *load_part_list(struct parts *parts, const struct yaml *use,
                                         const char *key)
{
    yaml_check_keys(use, "the use of a part", "use");

    const struct yaml *name = yaml_required(use, "use", YAML_TEXT);

    if (++parts->use_count > USE_LIMIT)
        yaml_die(name, "parts are used more than %d times; check that none uses itself", USE_LIMIT);

    const char *path = catalog_find_part(name->text, parts->recipe_path);

    if (!path)
        yaml_die(name, "no part is named '%.80s'; put parts/%.80s.yaml beside the recipe",
                 name->text, name->text);

    const struct yaml *part = yaml_load(&recipe_arena, path);

    yaml_check_format(part, "a part", RECIPE_FORMAT);
    yaml_check_keys(part, "a part", "format, operands, options, stages, words, extras");
    if (!yaml_find(part, key))
        yaml_die(name, "%s has no '%s'; use it in a list that it has", part->file, key);
    return yaml_required(part, key, YAML_LIST);
}

static void flatten(struct parts *parts, const struct yaml *list, const char *key,
                    struct buffer *pointers)
{
    for (size_t i = 0; list && i < list->count; i++) {
        if (yaml_find(list->items[i], "use"))
            flatten(parts, load_part_list(parts, list->items[i], key), key, pointers);
        else
            buffer_add_bytes(pointers, &list->items[i], sizeof *list->items);
    }
}

struct yaml parts_expand(struct parts *parts, const struct yaml *list, const char *key)
{
    struct yaml expanded = {.type = YAML_LIST};
    struct buffer pointers = {0};

    flatten(parts, list, key, &pointers);
    expanded.count = pointers.size / sizeof *expanded.items;
    expanded.items = arena_alloc(&recipe_arena, pointers.size);
    memcpy(expanded.items, buffer_text(&pointers).data, pointers.size);
    buffer_free(&pointers);
    return expanded;
}
