#include "recipe.h"

static void read_prose(struct recipe *recipe, const struct yaml *root)
{
    const struct yaml *summary = yaml_required(root, "summary", YAML_TEXT);

    recipe->summary = arena_copy(&recipe_arena, text_trim(text_of(summary->text))).data;
    if (strchr(recipe->summary, '\n'))
        yaml_die(summary, "the summary has several lines; move the rest to 'description'");
    recipe->description = yaml_text(root, "description", "");
    recipe->manual = yaml_text(root, "manual", "profpipe(1)");
    recipe->examples = yaml_optional(root, "examples", YAML_LIST);
    for (size_t i = 0; recipe->examples && i < recipe->examples->count; i++)
        yaml_expect(recipe->examples->items[i], YAML_TEXT, "an example");
}

static void read_parameters(struct recipe *recipe, struct parts *parts, const struct yaml *root)
{
    struct yaml operands =
        parts_expand(parts, yaml_optional(root, "operands", YAML_LIST), "operands");
    struct yaml options = parts_expand(parts, yaml_optional(root, "options", YAML_LIST), "options");

    for (size_t i = 0; i < operands.count; i++)
        parameter_add_operand(&recipe->parameters, operands.items[i]);
    for (size_t i = 0; i < options.count; i++)
        parameter_add_option(&recipe->parameters, options.items[i]);
    parameter_finish(&recipe->parameters);
}

struct recipe *recipe_load(const char *path)
{
    struct recipe *recipe = arena_alloc(&recipe_arena, sizeof *recipe);
    const struct yaml *root = yaml_load(&recipe_arena, path);
    struct parts parts = {path};

    recipe->path = path;
    yaml_check_format(root, "a recipe", RECIPE_FORMAT);
    yaml_check_keys(
        root, "a recipe",
        "format, summary, description, manual, examples, operands, options, stages, extras");
    read_prose(recipe, root);
    read_parameters(recipe, &parts, root);
    recipe->stages = stages_read(root, &recipe->parameters, &parts);
    return recipe;
}
