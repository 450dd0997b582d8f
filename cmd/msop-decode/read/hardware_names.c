#include "hardware_names.h"

#include <ctype.h>

#include "base/number.h"

const char *const core_kind_names[] = {"cube", "vector", "AI"};

bool name_mentions(struct text name, const char *word)
{
    for (; name.size; name = text_after(name, 1))
        if (tolower((unsigned char)name.data[0]) == *word && text_take_start(&name, word))
            return true;
    return false;
}

enum core_kind core_kind_of(struct text name)
{
    if (name_mentions(name, "cube") || text_is(name, "aic"))
        return CORE_CUBE;
    return name_mentions(name, "vec") || text_is(name, "aiv") ? CORE_VECTOR : CORE_WHOLE;
}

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

bool lane_is_pipe(struct text lane)
{
    return !text_is(lane, "CACHEMISS") && !text_is(lane, "USERMARK") && !text_is(lane, "ALL") &&
           !text_take_start(&lane, "WARP");
}

static bool is_numbered(struct text name, const char *stem)
{
    int64_t number;

    return text_take_start(&name, stem) && number_parse_int(text_trim(name), &number);
}

enum slice_role slice_role_of(struct text name)
{
    struct text rest = name;

    if (text_take_start(&rest, "SET_"))
        return text_take_start(&rest, "FLAG") || text_take_start(&rest, "EVENT") ||
                       text_take_start(&rest, "INTRA_BLOCK")
                   ? SLICE_WAIT
                   : SLICE_WORK;
    if (text_take_start(&rest, "WAIT_") || text_is(name, "BAR"))
        return SLICE_WAIT;
    if (text_is(name, "cache_time") || text_is(name, "ccu_time") || is_numbered(name, "Region"))
        return SLICE_ANNOTATION;
    return SLICE_WORK;
}
