#include "cli/options.h"

#include <signal.h>

#include "base/error.h"
#include "io/output.h"

struct arguments {
    const struct command *command;
    char **next, **end;
};

void options_die(const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    die("%s; see '%s --help'", buffer_string(&message), program_name);
}

static _Noreturn void answer(const struct command *command, bool with_help)
{
    struct output output;

    output_open(&output, NULL);
    if (with_help)
        help_write(command, &output.buffer);
    else
        buffer_printf(&output.buffer, "%s (profpipe) %s\n", command->name, PROFPIPE_VERSION);
    output_close(&output);
    _Exit(EXIT_FINE);
}

static bool parse_choice(const char *choices, struct text value, int *index)
{
    for (*index = 0;; ++*index) {
        size_t size = strcspn(choices, "|");

        if (text_equal(value, (struct text){choices, size}))
            return true;
        if (!choices[size])
            return false;
        choices += size + 1;
    }
}

const char *options_read_number(enum option_type type, const char *value, int64_t *number)
{
    struct text text = text_of(value);

    if (type == TAKES_SIZE)
        return number_parse_size(text, number) ? NULL : "a size such as 64K, 512M or 2G";
    if (type == TAKES_DURATION)
        return number_parse_duration(text, number) ? NULL : "a time such as 10us, 2.5ms or 3s";
    return text_all_digits(text) && number_parse_int(text, number) ? NULL
                                                                   : "a whole number from 0 up";
}

/* Returns what the value should have been, or NULL if it was that. */
static const char *store(const struct option *option, const char *value)
{
    void *variable = option->variable;

    switch (option->type) {
    case TAKES_NOTHING:
        return "no value";
    case TAKES_STRING:
        *(const char **)variable = value;
        return NULL;
    case TAKES_STRINGS:
        list_add(variable, value);
        return NULL;
    case TAKES_LIST:
        list_add_split(variable, value);
        return NULL;
    case TAKES_CHOICE:
        return parse_choice(option->placeholder, text_of(value), variable) ? NULL
                                                                           : option->placeholder;
    case TAKES_COUNT:
    case TAKES_SIZE:
    case TAKES_DURATION:
        return options_read_number(option->type, value, variable);
    }
    BUG("an option has no type");
}

/* `attached` is the value if it was in the same word, else NULL. */
static void apply(struct arguments *arguments, const struct option *option, const char *attached)
{
    if (option->type == TAKES_NOTHING && !attached) {
        *(bool *)option->variable = true;
        return;
    }
    if (!attached && arguments->next == arguments->end)
        options_die("--%s needs a value", option->name);

    const char *value = attached ? attached : *arguments->next++;
    const char *expected = store(option, value);

    if (expected)
        options_die("--%s takes %s, not '%s'", option->name, expected, value);
}

static void parse_long(struct arguments *arguments, const char *word)
{
    const struct command *command = arguments->command;
    struct text name = {word, strcspn(word, "=")};

    for (size_t i = 0; i < command->option_count; i++) {
        if (text_is(name, command->options[i].name)) {
            apply(arguments, &command->options[i], word[name.size] ? word + name.size + 1 : NULL);
            return;
        }
    }
    if (text_is(name, "help") || text_is(name, "version"))
        answer(command, text_is(name, "help"));
    options_die("unknown option --%.*s", TEXT_BRIEF(name));
}

static const struct option *option_with_letter(const struct command *command, char letter)
{
    for (size_t i = 0; i < command->option_count; i++)
        if (command->options[i].letter == letter)
            return &command->options[i];
    if (letter == 'h')
        answer(command, true);
    options_die("unknown option -%c", letter);
}

static void parse_short(struct arguments *arguments, const char *letters)
{
    for (; *letters; letters++) {
        const struct option *option = option_with_letter(arguments->command, *letters);
        bool has_value = option->type != TAKES_NOTHING;

        apply(arguments, option, has_value && letters[1] ? letters + 1 : NULL);
        if (has_value)
            return;
    }
}

struct list options_parse(const struct command *command, int argc, char **argv)
{
    struct arguments arguments = {command, argv + (argc > 0), argv + argc};
    char **operands = arguments.next; /* They are gathered at the front of argv. */
    size_t count = 0;
    bool options_ended = false;

    program_name = command->name;
    signal(SIGPIPE, SIG_DFL); /* A parent may have ignored it, and `| head` should be quiet. */
    signal(SIGXFSZ, SIG_IGN); /* So that a file size limit is an error like a full disk. */
    while (arguments.next < arguments.end) {
        char *word = *arguments.next++;

        if (options_ended || word[0] != '-' || !word[1]) {
            operands[count++] = word;
            options_ended |= command->stops_at_operand;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (word[1] == '-') {
            parse_long(&arguments, word + 2);
        } else {
            parse_short(&arguments, word + 1);
        }
    }
    return (struct list){.items = (const char **)operands, .count = count};
}
