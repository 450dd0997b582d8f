/* YAML: as a recipe, which is planned and printed but never run, and as either kind of rules. */
#include "../../cmd/kern-class/classifier.h"
#include "../../cmd/kern-steps/rules.h"
#include "../../cmd/profpipe/arguments.h"
#include "../../cmd/profpipe/script.h"
#include "harness.h"

static const char *const names[] = {"", "ProfilerStep#12", "execute_context_1(20)_generation_3(3)",
                                    "void at::native::gemm<float, 128>(float const*) é"};
static const char *path = "in";

static void plan_recipe(void)
{
    static bool dry_run;
    const struct option extra = OPTION_FLAG('n', "dry-run", &dry_run, "run nothing");
    const char *words[PARAMETER_LIMIT + 1] = {path};
    struct recipe *recipe = recipe_load(path);
    struct buffer script = {0};
    struct plan plan;
    size_t count = 1;

    while (count <= recipe->parameters.count && recipe->parameters.items[count - 1].is_operand)
        words[count++] = "it's.json";
    arguments_parse(recipe, (struct list){.items = words, .count = count}, &extra);
    plan_make(&plan, recipe, true);
    script_write(&plan, &script);
    buffer_free(&script);
    for (size_t i = 0; i < plan.count; i++) {
        free(plan.steps[i].path);
        list_free(&plan.steps[i].words);
    }
    for (size_t i = 0; i < recipe->parameters.count; i++) {
        list_free(&recipe->parameters.items[i].values);
        list_free(&recipe->parameters.items[i].found.profiles);
        list_free(&recipe->parameters.items[i].found.summaries);
    }
    arena_free(&recipe_arena);
}

static void apply_classes(void)
{
    struct record kernel = {.kind = KIND_KERNEL, .present = FIELD_BIT(FIELD_NAME)};
    struct classifier classifier;

    classifier_init(&classifier, (struct list){.items = &path, .count = 1});
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        kernel.values = kernel.own_values;
        kernel.values[FIELD_NAME].text = text_of(names[i]);
        REQUIRE(classifier_find(&classifier, &kernel) < classifier.classes.count);
    }
    classifier_free(&classifier);
}

static void apply_steps(void)
{
    struct rules rules;

    rules_init(&rules, (struct list){0}, (struct list){.items = &path, .count = 1});
    for (size_t i = 0; i < COUNT_OF(names); i++)
        REQUIRE(rules_read_name(&rules, text_of(names[i]))->tokens >= NOT_STATED);
    rules_free(&rules);
}

void fuzz(struct text data)
{
    put_file(path, data);
    recipe_arena = (struct arena){0}; /* If the last recipe died, the harness has freed it. */

    /* The list of folders lasts, so it must not be made in a run that the harness may free. */
    catalog_find("summary");
    arena_free(&recipe_arena);
    if (text_find(data, TEXT("\nclasses:")))
        survives(apply_classes);
    else if (text_find(data, TEXT("\nsteps:")))
        survives(apply_steps);
    else
        survives(plan_recipe);
    program_name = "profpipe"; /* A recipe leaves it pointing at a name of its own. */
}
