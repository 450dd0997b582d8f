#include "cli/help.h"

enum { WIDTH = 80, HELP_COLUMN = 24 };

/* Continues a line that has reached `column`. Further lines are indented as far. */
static void add_wrapped(struct buffer *out, const char *words, size_t column)
{
    for (size_t at = column; *(words += strspn(words, " \n"));) {
        size_t size = strcspn(words, " \n");

        if (at > column && at + 1 + size > WIDTH) {
            buffer_printf(out, "\n%*s", (int)column, "");
            at = column;
        }
        if (at > column) {
            buffer_add_char(out, ' ');
            at++;
        }
        buffer_add_bytes(out, words, size);
        at += size;
        words += size;
    }
    buffer_add_char(out, '\n');
}

static void add_option(struct buffer *out, const struct option *option)
{
    size_t start = out->size;

    if (option->letter)
        buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        buffer_printf(out, "      --%s", option->name);
    if (option->placeholder)
        buffer_printf(out, " %s", option->placeholder);
    if (out->size - start + 2 > HELP_COLUMN) {
        buffer_add_char(out, '\n');
        start = out->size;
    }
    buffer_printf(out, "%*s", (int)(HELP_COLUMN - (out->size - start)), "");
    add_wrapped(out, option->help ? option->help : "", HELP_COLUMN);
}

static void add_examples(struct buffer *out, const char *lines)
{
    buffer_add_string(out, "\nexamples:\n");
    while (*lines) {
        size_t size = strcspn(lines, "\n");

        buffer_printf(out, "  %.*s\n", (int)size, lines);
        lines += size + (lines[size] == '\n');
    }
}

void help_write(const struct command *command, struct buffer *out)
{
    static const struct option help = {'h', "help",
                                       .help = "show this help; --version shows the version"};

    buffer_printf(out, "usage: %s [OPTION...] %s\n", command->name, command->operands);
    add_wrapped(out, command->summary, 0);
    buffer_add_char(out, '\n');
    for (size_t i = 0; i < command->option_count; i++)
        add_option(out, &command->options[i]);
    add_option(out, &help);
    if (command->examples && *command->examples)
        add_examples(out, command->examples);
    if (command->manual)
        buffer_printf(out, "\nSee %s.\n", command->manual);
    else
        buffer_printf(out, "\nSee %s(1).\n", command->name);
}
