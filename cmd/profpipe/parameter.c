#include "parameter.h"

#include <ctype.h>

#include "cli/options.h"

static const struct {
    const char *name, *placeholder;
} types[] = {
    [TYPE_FLAG] = {"flag", NULL},   [TYPE_STRING] = {"string", "TEXT"},
    [TYPE_PATH] = {"path", "FILE"}, [TYPE_COUNT] = {"count", "N"},
    [TYPE_SIZE] = {"size", "SIZE"}, [TYPE_DURATION] = {"duration", "TIME"},
    [TYPE_LIST] = {"list", "LIST"}, [TYPE_CHOICE] = {"choice", NULL},
};

static size_t index_of(const struct parameters *all, struct text name)
{
    size_t i = 0;

    while (i < all->count && !text_is(name, all->items[i].name))
        i++;
    return i;
}

const struct parameter *parameter_named(const struct parameters *all, struct text name,
                                        const struct yaml *where)
{
    size_t index = index_of(all, name);
    struct buffer known = {0};

    if (index < all->count)
        return &all->items[index];
    for (size_t i = 0; i < all->count; i++)
        buffer_printf(&known, "%s%s", i ? ", " : ", or use one of ", all->items[i].name);
    yaml_die(where, "no operand or option is named '%.*s'; declare it%s", TEXT_BRIEF(name),
             buffer_string(&known));
}

const char *parameter_expected(const struct parameter *parameter, const char *value)
{
    int64_t number;

    switch (parameter->type) {
    case TYPE_FLAG:
        return "no value";
    case TYPE_PATH:
        return *value ? NULL : "a file name";
    case TYPE_COUNT:
        return options_read_number(TAKES_COUNT, value, &number);
    case TYPE_SIZE:
        return options_read_number(TAKES_SIZE, value, &number);
    case TYPE_DURATION:
        return options_read_number(TAKES_DURATION, value, &number);
    case TYPE_CHOICE:
        return yaml_has(parameter->choices, value) ? NULL : parameter->placeholder;
    default:
        return NULL;
    }
}

static void check_value(const struct parameter *parameter, const char *value,
                        const struct yaml *where)
{
    const char *expected = parameter_expected(parameter, value);

    if (expected)
        yaml_die(where, "'%s' takes %s, not '%.80s'", parameter->name, expected, value);
}

void parameter_check_test(const struct parameter *parameter, const char *value,
                          const struct yaml *where)
{
    bool is_one_path = parameter->type == TYPE_PATH && !parameter->repeated;

    if (parameter->searched && (strcmp(value, "job") == 0 || strcmp(value, "msop-folder") == 0))
        return;
    if (!is_one_path && parameter->type != TYPE_CHOICE && parameter->type != TYPE_LIST)
        yaml_die(where, "only a choice, a list or a single path can be compared; test '%s' alone",
                 parameter->name);
    if (is_one_path && strcmp(value, "msop") != 0 && strcmp(value, "annotated") != 0)
        yaml_die(where, "a path can be tested for msop or annotated, not '%.80s'", value);
    check_value(parameter, value, where);
}

static const char *read_name(const struct yaml *map)
{
    const struct yaml *node = yaml_required(map, "name", YAML_TEXT);
    const char *name = node->text;

    if (!islower((unsigned char)*name) ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        yaml_die(node, "'%.80s' cannot be a name; use a-z, then a-z, 0-9 and '-'", name);
    if (!strcmp(name, "help") || !strcmp(name, "version") || !strcmp(name, "dry-run"))
        yaml_die(node, "every recipe already has --%s; choose another name", name);
    return name;
}

static enum parameter_type read_type(const struct yaml *node)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i].name, node->text) == 0)
            return (enum parameter_type)i;
    yaml_die(node,
             "unknown type '%.80s'; use flag, string, path, count, size, duration, list or "
             "choice",
             node->text);
}

static char read_letter(const struct yaml *map)
{
    const struct yaml *node = yaml_optional(map, "letter", YAML_TEXT);

    if (!node)
        return 0;
    if (!isalpha((unsigned char)node->text[0]) || node->text[1] || strchr("hn", node->text[0]))
        yaml_die(node, "'%.80s' cannot be the letter; use one letter other than h and n",
                 node->text);
    return node->text[0];
}

/* Returns the placeholder, "first|second". */
static const char *read_choices(struct parameter *choice)
{
    const struct yaml *choices = yaml_required(choice->declaration, "choices", YAML_LIST);
    struct buffer joined = {0};

    if (choices->count == 0 || choices->count > PARAMETER_LIMIT)
        yaml_die(choices, "there are %zu choices; list from 1 to %d", choices->count,
                 PARAMETER_LIMIT);
    for (size_t i = 0; i < choices->count; i++)
        buffer_printf(&joined, "%s%s", i ? "|" : "",
                      yaml_expect(choices->items[i], YAML_TEXT, "a choice")->text);
    choice->choices = choices;
    return arena_take(&recipe_arena, &joined);
}

static void read_preset(struct parameter *parameter)
{
    const struct yaml *preset = yaml_optional(parameter->declaration, "default", YAML_TEXT);

    if (!preset)
        return;
    if (parameter->type != TYPE_COUNT || strcmp(preset->text, HALF_THE_CORES) != 0)
        check_value(parameter, preset->text, preset);
    parameter->preset = preset->text;
}

/* An option may replace one from another file, so that a recipe can adjust what a part gave it. */
static void add(struct parameters *all, const struct parameter *parameter)
{
    const struct yaml *map = parameter->declaration;
    size_t index = index_of(all, text_of(parameter->name));

    if (index == PARAMETER_LIMIT)
        yaml_die(map, "more than %d operands and options; split the recipe", PARAMETER_LIMIT);

    struct parameter *slot = &all->items[index];

    if (index == all->count)
        all->count++;
    else if (slot->is_operand || slot->declaration->file == map->file)
        yaml_die(map, "the name '%s' is also declared on line %zu; rename one", parameter->name,
                 slot->declaration->line);
    *slot = *parameter;
}

static const char *in_capitals(const char *name)
{
    char *capitals = arena_alloc(&recipe_arena, strlen(name) + 1);

    for (size_t i = 0; name[i]; i++)
        capitals[i] = (char)toupper((unsigned char)name[i]);
    return capitals;
}

void parameter_add_operand(struct parameters *all, const struct yaml *map)
{
    yaml_check_keys(map, "an operand", "name, type, optional, repeated, search, default, help");

    const struct yaml *type = yaml_optional(map, "type", YAML_TEXT);
    const struct parameter *previous = all->count ? &all->items[all->count - 1] : NULL;
    struct parameter operand = {.declaration = map, .name = read_name(map), .is_operand = true};

    operand.type = type ? read_type(type) : TYPE_PATH;
    if (operand.type == TYPE_FLAG || operand.type == TYPE_LIST || operand.type == TYPE_CHOICE)
        yaml_die(type, "an operand cannot be of this type; make it an option");
    operand.help = yaml_text(map, "help", NULL);
    operand.placeholder = in_capitals(operand.name);
    operand.repeated = yaml_flag(map, "repeated");
    operand.searched = yaml_flag(map, "search");
    if (operand.searched && operand.type != TYPE_PATH)
        yaml_die(map, "only a path can be searched; remove 'search' or 'type'");
    read_preset(&operand);
    operand.required = !yaml_flag(map, "optional") && !operand.preset;
    if (previous && (previous->repeated || (operand.required && !previous->required)))
        yaml_die(map, "'%s' follows an operand that is %s; put that one last", operand.name,
                 previous->repeated ? "repeated" : "optional");
    add(all, &operand);
}

static void check_option_keys(const struct yaml *map, enum parameter_type type)
{
    if (type == TYPE_FLAG)
        yaml_check_keys(map, "a flag", "name, letter, type, help");
    else if (type == TYPE_CHOICE)
        yaml_check_keys(map, "a choice",
                        "name, letter, type, choices, default, ending-of, endings, help");
    else
        yaml_check_keys(map, "this option", "name, letter, type, placeholder, default, help");
}

void parameter_add_option(struct parameters *all, const struct yaml *map)
{
    struct parameter option = {.declaration = yaml_expect(map, YAML_MAP, "an option")};

    option.type = read_type(yaml_required(map, "type", YAML_TEXT));
    check_option_keys(map, option.type);
    option.name = read_name(map);
    option.letter = read_letter(map);
    option.help = yaml_required(map, "help", YAML_TEXT)->text;
    option.repeated = option.type == TYPE_LIST;
    option.placeholder = option.type == TYPE_CHOICE
                             ? read_choices(&option)
                             : yaml_text(map, "placeholder", types[option.type].placeholder);
    read_preset(&option);
    add(all, &option);
}

static void read_endings(const struct parameters *all, struct parameter *choice)
{
    const struct yaml *map = choice->declaration;

    if (!yaml_find(map, "ending-of") && !yaml_find(map, "endings"))
        return;

    const struct yaml *source = yaml_required(map, "ending-of", YAML_TEXT);

    choice->ending_of = parameter_named(all, text_of(source->text), source);
    if (choice->ending_of->type != TYPE_PATH)
        yaml_die(source, "'%s' has no ending; name a path", source->text);
    choice->endings = yaml_required(map, "endings", YAML_MAP);
    for (size_t i = 0; i < choice->endings->count; i++) {
        const struct yaml *value = yaml_expect(choice->endings->items[i], YAML_TEXT, "a choice");

        check_value(choice, value->text, value);
    }
}

void parameter_finish(struct parameters *all)
{
    for (struct parameter *each = all->items; each < all->items + all->count; each++) {
        read_endings(all, each);
        for (const struct parameter *earlier = all->items; earlier < each; earlier++)
            if (each->letter && each->letter == earlier->letter)
                yaml_die(yaml_find(each->declaration, "letter"),
                         "-%c already stands for --%s; choose another letter", each->letter,
                         earlier->name);
    }
}
