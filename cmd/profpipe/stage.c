#include "stage.h"

/* The conditions around a word, and so the parameters that are sure to be set there. */
struct scope {
    struct recipe *recipe;
    const struct parameter *proven; /* or NULL */
    const struct scope *outer;
};

#define NEW(scope, type) ((type *)arena_alloc(&(scope)->recipe->arena, sizeof(type)))

static struct test *read_test(const struct scope *scope, const struct yaml *node)
{
    const char *text = yaml_expect(node, YAML_TEXT, "a test")->text;
    struct text name = {text, strcspn(text, "=")};
    struct test *test = NEW(scope, struct test);

    test->parameter = parameter_named(&scope->recipe->parameters, name, node);
    if (!text[name.size])
        return test;
    if (test->parameter->type != TYPE_CHOICE)
        yaml_die(node, "only a choice can be compared; test '%s' alone", test->parameter->name);
    test->value = text + name.size + 1;
    parameter_check(test->parameter, test->value, node);
    return test;
}

static const struct test *read_tests(const struct scope *scope, const struct yaml *node)
{
    const struct test *tests = NULL;

    if (node && yaml_count(node) == 0)
        yaml_die(node, "the list of tests is empty; name an option, or remove the key");
    for (size_t i = 0; node && i < yaml_count(node); i++) {
        struct test *test = read_test(scope, yaml_item(node, i));

        test->next = tests;
        tests = test;
    }
    return tests;
}

static struct condition read_condition(const struct scope *scope, const struct yaml *map)
{
    const struct test *any = read_tests(scope, yaml_find(map, "if"));

    return (struct condition){any, read_tests(scope, yaml_find(map, "unless"))};
}

/* The scope in which one of the tests is known to have passed. */
static struct scope after_passing(const struct scope *outer, const struct test *tests)
{
    struct scope inner = {outer->recipe, tests ? tests->parameter : NULL, outer};

    for (; tests; tests = tests->next)
        if (tests->parameter != inner.proven)
            inner.proven = NULL;
    return inner;
}

static bool is_surely_set(const struct scope *scope, const struct parameter *parameter)
{
    while (scope && scope->proven != parameter)
        scope = scope->outer;
    return scope || parameter->required || parameter->preset;
}

/* `inside` is what stands between "${" and "}". */
static void read_reference(const struct scope *scope, const struct yaml *node, struct text inside,
                           struct piece *piece)
{
    const char *fallback = text_find(inside, TEXT(":-"));
    struct text name = fallback ? text_between(inside.data, fallback) : inside;
    const struct parameter *parameter = parameter_named(&scope->recipe->parameters, name, node);
    bool may_vanish = parameter->is_operand && parameter->repeated;

    if (text_find(inside, TEXT("${")))
        yaml_die(node, "a fallback cannot hold '${'; choose with 'if', 'then' and 'else'");
    if (parameter->type == TYPE_FLAG)
        yaml_die(node, "the flag '%s' has no value; use 'forward' or 'if'", parameter->name);
    if (!fallback && !may_vanish && !is_surely_set(scope, parameter))
        yaml_die(node,
                 "'%s' may be unset here; give it a default, write ${%s:-FALLBACK}, or put "
                 "the word under 'if: %s'",
                 parameter->name, parameter->name, parameter->name);
    piece->parameter = parameter;
    if (fallback)
        piece->text = text_between(fallback + 2, text_end(inside));
}

/* Returns where the next piece starts. */
static const char *read_piece(const struct scope *scope, const struct yaml *node, const char *at,
                              struct piece *piece)
{
    if (strncmp(at, "$${", 3) == 0) {
        piece->text = TEXT("${");
        return at + 3;
    }
    if (strncmp(at, "${", 2) != 0) {
        piece->text = (struct text){at, 1 + strcspn(at + 1, "$")};
        return text_end(piece->text);
    }

    const char *close = strchr(at, '}');

    if (!close)
        yaml_die(node, "'${' is not closed; add '}', or write '$${' for those two characters");
    read_reference(scope, node, text_between(at + 2, close), piece);
    return close + 1;
}

/* Each of these appends at `end`, the last link of a chain of words, and returns the new one. */
static const struct word **add_template(const struct scope *scope, const struct yaml *node,
                                        const struct word **end)
{
    struct word *word = NEW(scope, struct word);
    const struct piece **last = &word->pieces;

    word->kind = WORD_TEMPLATE;
    for (const char *at = yaml_expect(node, YAML_TEXT, "a word")->text; *at;) {
        struct piece *piece = NEW(scope, struct piece);

        at = read_piece(scope, node, at, piece);
        *last = piece;
        last = &piece->next;
    }
    *end = word;
    return &word->next;
}

static const struct word **add_forwards(const struct scope *scope, const struct yaml *map,
                                        const struct word **end)
{
    const struct yaml *names = yaml_find(map, "forward");

    yaml_check_keys(map, "a forward", "forward");
    for (size_t i = 0; i < yaml_count(names); i++) {
        const struct yaml *name = yaml_expect(yaml_item(names, i), YAML_TEXT, "an option's name");
        struct word *word = NEW(scope, struct word);

        word->kind = WORD_FORWARD;
        word->forwarded = parameter_named(&scope->recipe->parameters, text_of(name->text), name);
        if (word->forwarded->is_operand)
            yaml_die(name, "an operand cannot be forwarded; write \"${%s}\"", name->text);
        *end = word;
        end = &word->next;
    }
    return end;
}

static const struct word *read_words(const struct scope *scope, const struct yaml *list,
                                     size_t first);

static const struct word **add_branch(const struct scope *scope, const struct yaml *map,
                                      const struct word **end)
{
    struct word *word = NEW(scope, struct word);

    yaml_check_keys(map, "a map among words", "if, unless, then, else, forward, use");
    word->kind = WORD_BRANCH;
    word->condition = read_condition(scope, map);
    if (!word->condition.any && !word->condition.none)
        yaml_die(map, "there is no condition; add 'if' or 'unless'");

    struct scope holds = after_passing(scope, word->condition.any);
    struct scope fails = after_passing(scope, word->condition.any ? NULL : word->condition.none);

    word->then = read_words(&holds, yaml_required(map, "then", YAML_LIST), 0);
    word->otherwise = read_words(&fails, yaml_optional(map, "else", YAML_LIST), 0);
    *end = word;
    return &word->next;
}

static const struct word *read_words(const struct scope *scope, const struct yaml *list,
                                     size_t first)
{
    struct yaml items = recipe_splice(scope->recipe, list, "words");
    const struct word *words = NULL, **end = &words;

    for (size_t i = first; i < items.count; i++) {
        const struct yaml *item = items.items[i];

        if (item->type != YAML_MAP)
            end = add_template(scope, item, end);
        else if (yaml_find(item, "forward"))
            end = add_forwards(scope, item, end);
        else
            end = add_branch(scope, item, end);
    }
    return words;
}

static const struct yaml *read_program(const struct yaml *words)
{
    if (words->count == 0)
        yaml_die(words, "the stage is empty; name a program");

    const struct yaml *program = yaml_expect(words->items[0], YAML_TEXT, "the program's name");

    if (strstr(program->text, "${"))
        yaml_die(program, "the program's name cannot vary; choose between stages with 'if'");
    return program;
}

struct stage stage_read(struct recipe *recipe, const struct yaml *node)
{
    const struct yaml *words = node;
    struct scope everywhere = {.recipe = recipe};
    struct stage stage = {0};

    if (node->type == YAML_MAP) {
        yaml_check_keys(node, "a stage", "if, unless, run, use");
        stage.condition = read_condition(&everywhere, node);
        words = yaml_required(node, "run", YAML_LIST);
    }

    struct scope holds = after_passing(&everywhere, stage.condition.any);

    stage.program = read_program(yaml_expect(words, YAML_LIST, "a stage"));
    stage.arguments = read_words(&holds, words, 1);
    return stage;
}
