#include "classifier.h"

#include "base/alloc.h"
#include "kernels/stem.h"
#include "pattern_list.h"
#include "run/locate.h"

enum { RULES_FORMAT = 1, KNOWN_NAMES_LIMIT = 200000, KNOWN_BYTES_LIMIT = 32 << 20 };

struct rule {
    uint32_t class_id;
    struct terms stem, name, unless;
};

static struct rule read_rule(struct classifier *classifier, const struct yaml *node, bool check)
{
    struct arena *arena = &classifier->arena;

    yaml_check_keys(node, "a rule", "class, stem, name, unless");

    const struct yaml *name = yaml_required(node, "class", YAML_TEXT);

    if (!*name->text)
        yaml_die(name, "the class has no name; give it one, such as gemm");
    if (!yaml_find(node, "stem") && !yaml_find(node, "name"))
        yaml_die(node, "the rule has nothing to match; give it a 'stem' or a 'name'");

    struct rule rule = {.class_id = intern_add(&classifier->classes, 0, text_of(name->text))};

    rule.stem = terms_read(arena, yaml_find(node, "stem"), check);
    rule.name = terms_read(arena, yaml_find(node, "name"), check);
    rule.unless = terms_read(arena, yaml_find(node, "unless"), check);
    return rule;
}

static void read_rules(struct classifier *classifier, const char *path, bool check)
{
    struct arena *arena = &classifier->arena;
    const struct yaml *root =
        yaml_load_checked(arena, path, "a file of class rules", RULES_FORMAT, "format, classes");
    const struct yaml *rules = yaml_required(root, "classes", YAML_LIST);

    ALLOC_GROW(classifier->rules, classifier->rule_capacity, classifier->rule_count + rules->count);
    for (size_t i = 0; i < rules->count; i++)
        classifier->rules[classifier->rule_count++] = read_rule(classifier, rules->items[i], check);
}

void classifier_init(struct classifier *classifier, struct list paths)
{
    static const char *const fixed[] = {[CLASS_OTHER] = "other",
                                        [CLASS_MEMCPY] = "memcpy",
                                        [CLASS_MEMSET] = "memset",
                                        [CLASS_GRAPH] = "graph",
                                        [CLASS_COLLECTIVE] = "collective"};
    char *installed = locate_data("rules/classes.yaml");

    *classifier = (struct classifier){0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        intern_add(&classifier->classes, 0, text_of(fixed[i]));
    for (size_t i = 0; i < paths.count; i++)
        read_rules(classifier, paths.items[i], true);
    classifier->user_rule_count = classifier->rule_count;
    read_rules(classifier, installed, false);
    free(installed);
}

static bool rule_fits(const struct rule *rule, const struct subject *stem,
                      const struct subject *name)
{
    return (rule->stem.count == 0 || terms_match(rule->stem, stem)) &&
           (rule->name.count == 0 || terms_match(rule->name, name)) &&
           !terms_match(rule->unless, rule->name.count ? name : stem);
}

/* `own_class` is 0, or one more than the class that the recorder gave. A user's rule beats it. */
static uint32_t apply_rules(struct classifier *classifier, struct text name, uint32_t own_class)
{
    struct subject stem =
        terms_subject(kernel_stem(name, &classifier->stem), &classifier->lower_stem);
    struct subject whole = terms_subject(name, &classifier->lower_name);

    for (size_t i = 0; i < (own_class ? classifier->user_rule_count : classifier->rule_count); i++)
        if (rule_fits(&classifier->rules[i], &stem, &whole))
            return classifier->rules[i].class_id;
    return own_class ? own_class - 1 : CLASS_OTHER;
}

static uint32_t class_of_kernel(struct classifier *classifier, const struct record *kernel)
{
    struct text name = record_text(kernel, FIELD_NAME), own = record_text(kernel, FIELD_OWN_CLASS);
    uint32_t own_class = own.size ? intern_add(&classifier->classes, 0, own) + 1 : 0;
    struct intern *known = &classifier->known_names;

    intern_forget_if_full(known, KNOWN_NAMES_LIMIT, KNOWN_BYTES_LIMIT);

    size_t count = known->count;
    uint32_t id = intern_add(known, own_class, name);

    if (id == count) {
        ALLOC_GROW(classifier->known_classes, classifier->known_capacity, id + 1);
        classifier->known_classes[id] = apply_rules(classifier, name, own_class);
    }
    return classifier->known_classes[id];
}

static uint32_t class_of_work(struct classifier *classifier, const struct record *work)
{
    switch (work->kind) {
    case KIND_MEMCPY:
        return CLASS_MEMCPY;
    case KIND_MEMSET:
        return CLASS_MEMSET;
    case KIND_GRAPH:
        return CLASS_GRAPH;
    default:
        return record_has(work, FIELD_COLLECTIVE) ? CLASS_COLLECTIVE
                                                  : class_of_kernel(classifier, work);
    }
}

uint32_t classifier_find(struct classifier *classifier, const struct record *work)
{
    uint32_t *class_id = model_memo_find(&classifier->known_models, work,
                                         FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_OWN_CLASS) |
                                             FIELD_BIT(FIELD_COLLECTIVE));

    if (*class_id == MEMO_NONE)
        *class_id = class_of_work(classifier, work);
    return *class_id;
}

void classifier_free(struct classifier *classifier)
{
    for (size_t i = 0; i < classifier->rule_count; i++) {
        terms_free(classifier->rules[i].stem);
        terms_free(classifier->rules[i].name);
        terms_free(classifier->rules[i].unless);
    }
    free(classifier->rules);
    free(classifier->known_classes);
    intern_free(&classifier->classes);
    intern_free(&classifier->known_names);
    arena_free(&classifier->arena);
    buffer_free(&classifier->stem);
    buffer_free(&classifier->lower_stem);
    buffer_free(&classifier->lower_name);
}
