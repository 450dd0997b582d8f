#include "recipe.h"

#include "base/alloc.h"
#include "catalog.h"
#include "stage.h"

struct nodes {
    const struct yaml **items;
    size_t count, capacity;
};

static const struct yaml *load_part_list(struct recipe *recipe, const struct yaml *use,
                                         const char *key)
{
    yaml_check_keys(use, "the use of a part", "use");

    const struct yaml *name = yaml_required(use, "use", YAML_TEXT);

    if (++recipe->use_count > USE_LIMIT)
        yaml_die(name, "parts are used more than %d times; check that none uses itself", USE_LIMIT);

    char *path = catalog_find_part(name->text, recipe->path);

    if (!path)
        yaml_die(name, "no part is named '%.80s'; put parts/%.80s.yaml beside the recipe",
                 name->text, name->text);

    const struct yaml *part = yaml_load(&recipe->arena, path);

    free(path);
    yaml_check_format(part, "a part", RECIPE_FORMAT);
    yaml_check_keys(part, "a part", "format, operands, options, stages, words");
    if (!yaml_find(part, key))
        yaml_die(name, "%s has no '%s'; use it in a list that it has", part->file, key);
    return yaml_required(part, key, YAML_LIST);
}

static void flatten(struct recipe *recipe, const struct yaml *list, const char *key,
                    struct nodes *out)
{
    for (size_t i = 0; list && i < list->count; i++) {
        if (yaml_find(list->items[i], "use")) {
            flatten(recipe, load_part_list(recipe, list->items[i], key), key, out);
        } else {
            ALLOC_GROW(out->items, out->capacity, out->count + 1);
            out->items[out->count++] = list->items[i];
        }
    }
}

struct yaml recipe_splice(struct recipe *recipe, const struct yaml *list, const char *key)
{
    struct yaml spliced = {.type = YAML_LIST};
    struct nodes nodes = {0};

    flatten(recipe, list, key, &nodes);
    spliced.items = arena_alloc(&recipe->arena, nodes.count * sizeof *nodes.items);
    for (; spliced.count < nodes.count; spliced.count++)
        spliced.items[spliced.count] = nodes.items[spliced.count];
    free(nodes.items);
    return spliced;
}

static void read_prose(struct recipe *recipe, const struct yaml *root)
{
    const struct yaml *summary = yaml_required(root, "summary", YAML_TEXT);

    recipe->summary = arena_copy(&recipe->arena, text_trim(text_of(summary->text))).data;
    if (strchr(recipe->summary, '\n'))
        yaml_die(summary, "the summary has several lines; move the rest to 'description'");
    recipe->description = yaml_text(root, "description", "");
    recipe->manual = yaml_text(root, "manual", "profpipe(1)");
    recipe->examples = yaml_optional(root, "examples", YAML_LIST);
    for (size_t i = 0; recipe->examples && i < recipe->examples->count; i++)
        yaml_expect(recipe->examples->items[i], YAML_TEXT, "an example");
}

static void read_parameters(struct recipe *recipe, const struct yaml *root)
{
    struct yaml operands =
        recipe_splice(recipe, yaml_optional(root, "operands", YAML_LIST), "operands");
    struct yaml options =
        recipe_splice(recipe, yaml_optional(root, "options", YAML_LIST), "options");

    for (size_t i = 0; i < operands.count; i++)
        parameter_add_operand(&recipe->parameters, &recipe->arena, operands.items[i]);
    for (size_t i = 0; i < options.count; i++)
        parameter_add_option(&recipe->parameters, &recipe->arena, options.items[i]);
    parameter_finish(&recipe->parameters);
}

static void read_stages(struct recipe *recipe, const struct yaml *root)
{
    const struct yaml *list = yaml_required(root, "stages", YAML_LIST);
    struct yaml stages = recipe_splice(recipe, list, "stages");

    if (stages.count == 0 || stages.count > STAGE_LIMIT)
        yaml_die(list, "there are %zu stages; list from 1 to %d", stages.count, STAGE_LIMIT);
    for (size_t i = 0; i < stages.count; i++)
        recipe->stages[i] = stage_read(recipe, stages.items[i]);
    recipe->stage_count = stages.count;
}

struct recipe *recipe_load(const char *path)
{
    struct recipe *recipe = alloc_zeroed(1, sizeof *recipe);
    const struct yaml *root = yaml_load(&recipe->arena, path);

    recipe->path = path;
    yaml_check_format(root, "a recipe", RECIPE_FORMAT);
    yaml_check_keys(root, "a recipe",
                    "format, summary, description, manual, examples, operands, options, stages");
    read_prose(recipe, root);
    read_parameters(recipe, root);
    read_stages(recipe, root);
    return recipe;
}

void recipe_free(struct recipe *recipe)
{
    for (size_t i = 0; i < recipe->parameters.count; i++)
        list_free(&recipe->parameters.items[i].values);
    arena_free(&recipe->arena);
    free(recipe);
}
