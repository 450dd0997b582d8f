/* The command line of a diff, which reads streams itself and leaves profiles to its recipe. */
#include "base/error.h"
#include "diff/sides.h"
#include "run/locate.h"
#include "stream/operand_kind.h"

static void check_arguments(const struct diff_options *options)
{
    const struct list *labels = &options->labels, *paths = &options->paths;

    if (paths->count != SIDE_COUNT)
        options_die("name two profiles, the baseline and then the candidate");
    if (strcmp(paths->items[SIDE_A], "-") == 0 && strcmp(paths->items[SIDE_B], "-") == 0)
        options_die("only one operand can be standard input");
    if (labels->count &&
        (labels->count != SIDE_COUNT || !*labels->items[SIDE_A] || !*labels->items[SIDE_B] ||
         strcmp(labels->items[SIDE_A], labels->items[SIDE_B]) == 0))
        options_die("--labels takes two different names, as in old,new");
    if (options->names.count && options->names.count != SIDE_COUNT)
        options_die("give --name twice, for the baseline and then for the candidate");
}

/* A pipe is left to the recipe too, since to look into it would consume it. */
static bool can_read(const char *path, bool wants_msop)
{
    struct contents contents =
        contents_is_pipe(path) ? (struct contents){0} : contents_of(path, NULL);

    return contents.is_annotated && contents.is_msop == wants_msop;
}

/* By its path, so that a user's recipe or part of the same name cannot stand in for it. */
static _Noreturn void become_recipe(const struct diff_options *options, struct list arguments)
{
    char *program = locate_program("profpipe");
    struct list words = {0};

    if (!program)
        die("cannot find profpipe, which decodes the profiles; install it beside this program");
    list_add(&words, "profpipe");
    list_add(&words, locate_data(options->recipe));
    list_add(&words, "--format=stream");
    if (options->wants_msop)
        list_add(&words, "--msop");
    for (size_t i = 0; i < arguments.count; i++)
        list_add(&words, arguments.items[i]);
    list_add(&words, NULL);
    execv(program, (char *const *)words.items);
    die_errno("%s: cannot run", program);
}

void sides_parse(struct diff_options *options, const struct command *command, int argc, char **argv)
{
    struct list arguments = {0}; /* A copy, since parsing reorders argv. */

    for (int i = 1; i < argc; i++)
        list_add(&arguments, argv[i]);
    options->paths = options_parse(command, argc, argv);
    check_arguments(options);
    if (!options->output || strcmp(options->output, "-") == 0)
        writer_promise_source(text_of(input_name_of(options->paths.items[SIDE_A])));
    if (options->names.count == 0) {
        size_t readable = 0;

        /* Both are looked at here, where a refusal leaves a broken frame. */
        for (size_t i = 0; i < SIDE_COUNT; i++) {
            readable += can_read(options->paths.items[i], options->wants_msop);
            list_add(&options->names, options->paths.items[i]);
            list_add(&options->saved, side_letter(i).data);
        }
        if (readable < SIDE_COUNT)
            become_recipe(options, arguments);
    }
    list_free(&arguments);
}
