/* The description of a command line, and the text of --help that is made from it. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "base/buffer.h"

enum option_type {
    TAKES_NOTHING,  /* bool */
    TAKES_STRING,   /* const char * */
    TAKES_STRINGS,  /* struct list: the option may be repeated */
    TAKES_LIST,     /* struct list: the same, and each value is split at commas */
    TAKES_CHOICE,   /* int: an index into the placeholder, "first|second|third" */
    TAKES_COUNT,    /* int64_t, from 0 up */
    TAKES_SIZE,     /* int64_t bytes */
    TAKES_DURATION, /* int64_t nanoseconds */
};

struct option {
    char letter; /* or 0 */
    const char *name;
    enum option_type type;
    void *variable;
    const char *placeholder;
    const char *help;
};

struct command {
    const char *name;
    const char *operands; /* as in the usage line: "[STREAM...]" */
    const char *summary;  /* a sentence or two; it is wrapped */
    const struct option *options;
    size_t option_count;
    const char *examples;  /* a command to a line */
    const char *manual;    /* the page to point to, if it is not NAME(1) */
    bool stops_at_operand; /* whatever follows the first operand is an operand too */
};

void help_write(const struct command *command, struct buffer *out);

#endif
