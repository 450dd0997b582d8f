#include "stream/home_folders.h"

#include <ctype.h>

/* The members of a record that hold the user's own operands. */
static const char *const operand_members[] = {"source", "export", "baseline", "candidate",
                                              "merged"};

/* A slash or a backslash, as JSON spells them. */
static bool take_separator(struct text *text)
{
    return text_take(text, TEXT("/")) || text_take(text, TEXT("\\\\")) ||
           text_take(text, TEXT("\\/"));
}

static bool starts_with_separator(struct text text)
{
    return take_separator(&text);
}

static bool is_name_byte(char c)
{
    return isalnum((unsigned char)c) || c & 0x80 || (c && strchr("._-@+$", c));
}

static struct text take_name(struct text *text, bool has_spaces)
{
    struct text name = {text->data, 0};

    while (name.size < text->size &&
           (is_name_byte(name.data[name.size]) || (has_spaces && name.data[name.size] == ' ')))
        name.size++;
    *text = text_after(*text, name.size);
    return name;
}

static bool holds_homes(struct text folder)
{
    if (text_take(&folder, TEXT("home")))
        return text_all_digits(folder) || text_is(folder, "s") || strchr("_-", folder.data[0]);
    return text_is(folder, "Users") || text_is(folder, "nethome");
}

/* Sites group their users: /home1/01234/NAME, /homes/n/NAME, /home/users/NAME, /home/CORP\NAME. */
static void take_group(struct text *text)
{
    static const char *const endings[] = {"users", ".com", ".org", ".edu", ".net", ".local"};
    struct text rest = *text, group = take_name(&rest, false);
    bool is_group =
        text_all_digits(group) || (text->data[-1] == '/' && text_starts(rest, TEXT("\\\\")));

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        is_group |= text_ends(group, text_of(endings[i]));
    if (take_separator(&rest) && rest.size &&
        (is_group || (group.size == 1 && rest.data[0] == group.data[0])))
        *text = rest;
}

/* Whether the path goes on to a name with an ending, as that of a file does and a URL's seldom. */
static bool names_file(struct text path)
{
    struct text name = {0};

    while (take_separator(&path))
        name = take_name(&path, false);
    return text_find(name, TEXT("."));
}

/* What follows the home folder that `path` names after a separator, or NULL if it names none. */
static const char *end_of_home(struct text path, bool is_first_folder)
{
    struct text folder = take_name(&path, false);
    bool may_be_url = text_is(folder, "users") || (is_first_folder && text_is(folder, "u"));

    if (text_is(folder, "root"))
        return is_first_folder && starts_with_separator(path) ? path.data : NULL;
    if ((!may_be_url && !holds_homes(folder)) || !take_separator(&path))
        return NULL;
    if (folder.data[0] != 'U')
        take_group(&path);

    struct text rest = path;

    take_name(&rest, folder.data[0] == 'U');
    if (starts_with_separator(rest) || may_be_url)
        return !may_be_url || names_file(rest) ? rest.data : NULL;

    /* At the end of a longer path, a name with an ending is a project's file: home/views.py. */
    struct text user = take_name(&path, false);

    return user.size && (is_first_folder || !text_find(user, TEXT("."))) ? path.data : NULL;
}

/* A quick test that nearly every line fails. */
static bool may_name_home(struct text line, char separator)
{
    for (const char *at; (at = memchr(line.data, separator, line.size));) {
        line = text_between(at + 1, text_end(line));
        if (line.size && strchr("hnrUu", line.data[0]) && end_of_home(line, true))
            return true;
    }
    return false;
}

/* Whether a path is absolute if a separator follows its first word: "", ".." or an option, "-I". */
static bool starts_absolute_path(struct text word)
{
    return word.size == 0 || text_is(word, "..") || (word.size == 2 && word.data[0] == '-');
}

/* Copies the content of the string that `text` is in, and takes it from `text`. */
static bool copy_string(struct text *text, bool hides, struct buffer *out)
{
    const char *copied = text->data;
    bool changed = false;

    while (text->size && text->data[0] != '"') {
        bool is_hidden = text_take(text, TEXT("~"));
        struct text word = take_name(text, false);
        bool may_hide = hides && !is_hidden && starts_absolute_path(word), is_first = true;
        const char *separator = text->data, *end;

        for (; take_separator(text); separator = text->data) {
            if (may_hide && (end = end_of_home(*text, is_first))) {
                bool is_whole = is_first && word.size == 0 && text->data[-1] == '/';

                buffer_add(out, text_between(copied, is_whole ? separator : text->data));
                buffer_add_char(out, '~');
                *text = text_between(copied = end, text_end(*text));
                may_hide = false;
                changed = true;
            }
            is_first &= take_name(text, false).size == 0;
        }
        if (text->size && text->data[0] != '"')
            *text = text_after(*text, text->data[0] == '\\' && text->size > 1 ? 2 : 1);
    }
    buffer_add(out, text_between(copied, text->data));
    return changed;
}

static bool holds_operand(struct text member)
{
    for (size_t i = 0; i < COUNT_OF(operand_members); i++)
        if (text_is(member, operand_members[i]))
            return true;
    return false;
}

bool home_folders_hide(struct text line, struct buffer *out)
{
    bool changed = false, hides = true, expects_member = true;
    int64_t depth = 0;

    if (!may_name_home(line, '/') && !may_name_home(line, '\\'))
        return false;
    out->size = 0;
    while (line.size) {
        const char *at = line.data;

        buffer_add_char(out, *at);
        line = text_after(line, 1);
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        expects_member |= *at == ',' && depth == 1;
        if (*at != '"')
            continue;
        changed |= copy_string(&line, hides && !expects_member, out);
        if (expects_member)
            hides = !holds_operand(text_between(at + 1, line.data));
        expects_member = false;
        if (text_take(&line, TEXT("\"")))
            buffer_add_char(out, '"');
    }
    return changed;
}
