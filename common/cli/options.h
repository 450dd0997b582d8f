/*
 * The command line. One table describes a program's options, and drives both parsing and --help.
 *
 * Options may stand among the operands, `--` ends them, and a value is given as `--name VALUE`,
 * `--name=VALUE`, `-x VALUE` or `-xVALUE`. Long names are never abbreviated, so adding an option
 * breaks no script. A variable keeps its initial value unless its option is given.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/help.h"
#include "cli/list.h"
#include "io/progress.h"

#define PROFPIPE_VERSION "0.2.0"

/* The conditional makes the compiler check the variable's type. */
#define OPTION_OF(letter, name, type, c_type, variable, placeholder, help)                         \
    {                                                                                              \
        letter, name, type, 1 ? (variable) : (c_type *)NULL, placeholder, help                     \
    }

#define OPTION_FLAG(letter, name, variable, help)                                                  \
    OPTION_OF(letter, name, TAKES_NOTHING, bool, variable, NULL, help)
#define OPTION_STRING(letter, name, variable, placeholder, help)                                   \
    OPTION_OF(letter, name, TAKES_STRING, const char *, variable, placeholder, help)
#define OPTION_STRINGS(letter, name, variable, placeholder, help)                                  \
    OPTION_OF(letter, name, TAKES_STRINGS, struct list, variable, placeholder, help)
#define OPTION_LIST(letter, name, variable, help)                                                  \
    OPTION_OF(letter, name, TAKES_LIST, struct list, variable, "LIST", help)
#define OPTION_CHOICE(letter, name, variable, choices, help)                                       \
    OPTION_OF(letter, name, TAKES_CHOICE, int, variable, choices, help)
#define OPTION_COUNT(letter, name, variable, help)                                                 \
    OPTION_OF(letter, name, TAKES_COUNT, int64_t, variable, "N", help)
#define OPTION_SIZE(letter, name, variable, help)                                                  \
    OPTION_OF(letter, name, TAKES_SIZE, int64_t, variable, "SIZE", help)
#define OPTION_DURATION(letter, name, variable, help)                                              \
    OPTION_OF(letter, name, TAKES_DURATION, int64_t, variable, "TIME", help)

/* Options that mean the same in every program. */
#define DEFAULT_MEMORY (INT64_C(256) << 20)
#define OPTION_MEMORY(variable)                                                                    \
    OPTION_SIZE(0, "memory", variable, "hold this much, and spill the rest to TMPDIR (256M)")
#define OPTION_THREADS(variable)                                                                   \
    OPTION_COUNT(0, "threads", variable, "use at most N threads (one for each core)")
#define OPTION_OUTPUT(variable)                                                                    \
    OPTION_STRING('o', "output", variable, "FILE", "write to FILE, which appears only when whole")
#define OPTION_QUIET OPTION_FLAG('q', "quiet", &progress_quiet, "show no progress")

/*
 * The first thing that main() does. Names the program for messages, restores the signals that a
 * filter relies on, sets the variables and returns the operands, which lie in argv. It does not
 * return after --help, --version or a mistake.
 */
struct list options_parse(const struct command *command, int argc, char **argv);

/* Reads a count, size or duration. Returns what `value` should have been, or NULL if it is that. */
const char *options_read_number(enum option_type type, const char *value, int64_t *number);

/* For a mistake that the table cannot catch. Dies, pointing to --help. */
_Noreturn void options_die(const char *format, ...) PRINTF_LIKE(1);

#endif
