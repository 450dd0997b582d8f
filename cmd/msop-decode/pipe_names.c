#include "pipe_names.h"

#include <strings.h>

/* In display order. The one without a name is the place of all others. */
static const struct {
    const char *name, *pid;
} pipes[] = {
    {"SCALAR", "10"},
    {"FLOWCTRL", "90"},
    {"MTE1", "50"},
    {"CUBE", "40"},
    {"FIXP", "80"},
    {"MTE2", "60"},
    {"VECTOR", "30"},
    {"MTE3", "70"},
    {"CACHEMISS", "110"},
    {"SCALARLDST", "20"},
    {"ALL", "100"},
    {"USERMARK", "120"},
    {NULL},
    {"RVECEX"},
    {"RVECLP"},
    {"RVECST"},
    {"RVECLD"},
    {"PUSHQ"},
    {"RVECSU"},
};

struct text pipe_of_pid(struct text pid)
{
    for (size_t i = 0; i < COUNT_OF(pipes); i++)
        if (pipes[i].pid && text_is(pid, pipes[i].pid))
            return text_of(pipes[i].name);
    return pid;
}

size_t pipe_rank(struct text pipe)
{
    size_t of_others = 0;

    for (size_t i = 0; i < COUNT_OF(pipes); i++) {
        if (!pipes[i].name)
            of_others = i;
        else if (text_is(pipe, pipes[i].name))
            return i;
    }
    return of_others;
}

static bool take_word(struct text *text, struct text word)
{
    if (text->size < word.size || strncasecmp(text->data, word.data, word.size) != 0)
        return false;
    *text = text_after(*text, word.size);
    return true;
}

bool is_synchronisation(struct text instruction)
{
    return (take_word(&instruction, TEXT("SET_")) || take_word(&instruction, TEXT("WAIT_"))) &&
           (take_word(&instruction, TEXT("FLAG")) || take_word(&instruction, TEXT("INTRA_BLOCK")));
}
