#include "script.h"

#include <sys/stat.h>

#include "base/utf8.h"
#include "run/locate.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"

/* The length of the character at `at`, or 0 if it is not fit for a terminal. */
static size_t printable_size(const char *at, const char *end)
{
    uint32_t point;
    size_t size = utf8_decode(at, end, &point);

    return size && !utf8_is_control(point) ? size : 0;
}

static bool fits_single_quotes(struct text word)
{
    for (size_t size; word.size; word = text_after(word, size)) {
        size = printable_size(word.data, text_end(word));
        if (!size || word.data[0] == '\'')
            return false;
    }
    return true;
}

static void add_escaped(struct buffer *out, struct text word)
{
    buffer_add_string(out, "$'");
    while (word.size) {
        size_t size = printable_size(word.data, text_end(word));

        if (word.data[0] == '\'' || word.data[0] == '\\')
            buffer_add_char(out, '\\');
        if (size)
            buffer_add_bytes(out, word.data, size);
        else
            buffer_printf(out, "\\x%02x", (unsigned char)word.data[0]);
        word = text_after(word, size ? size : 1);
    }
    buffer_add_char(out, '\'');
}

static void add_quoted(struct buffer *out, const char *word)
{
    if (fits_single_quotes(text_of(word)))
        buffer_printf(out, "'%s'", word);
    else
        add_escaped(out, text_of(word));
}

static void add_word(struct buffer *out, const char *word)
{
    if (*word && !word[strspn(word, PLAIN)])
        buffer_add_string(out, word);
    else
        add_quoted(out, word);
}

static bool shell_finds_the_same(const struct step *step)
{
    char *found = locate_on_path(step->words.items[0]);
    struct stat ours, theirs;
    bool same = found && stat(found, &theirs) == 0 && stat(step->path, &ours) == 0 &&
                ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;

    free(found);
    return same;
}

static void add_program(struct buffer *out, const struct step *step)
{
    const char *name =
        !step->path || shell_finds_the_same(step) ? step->words.items[0] : step->path;

    /* As a first word, these would be an assignment and a keyword. */
    if (strchr(name, '=') || strcmp(name, "time") == 0)
        add_quoted(out, name);
    else
        add_word(out, name);
}

/* Writes the pipeline that ends with this step. */
static void add_pipeline(struct buffer *out, const struct step *step)
{
    if (step->upstream) {
        add_pipeline(out, step->upstream);
        buffer_add_string(out, " | ");
    }
    add_program(out, step);
    for (size_t i = 1, input = 0; i < step->words.count; i++) {
        buffer_add_char(out, ' ');
        if (step->words.items[i]) {
            add_word(out, step->words.items[i]);
        } else {
            buffer_add_string(out, "<(");
            add_pipeline(out, step->inputs[input++]);
            buffer_add_char(out, ')');
        }
    }
}

void script_write(const struct plan *plan, struct buffer *out)
{
    add_pipeline(out, &plan->steps[plan->count - 1]);
    buffer_add_char(out, '\n');
}
