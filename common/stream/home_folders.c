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

static bool is_digits(struct text text)
{
    while (text.size && isdigit((unsigned char)text.data[0]))
        text = text_after(text, 1);
    return text.size == 0;
}

static bool holds_homes(struct text folder)
{
    return text_is(folder, "Users") || text_is(folder, "users") || text_is(folder, "homes") ||
           (text_take(&folder, TEXT("home")) && is_digits(folder));
}

/* Some sites put users under a number or an initial: /home1/01234/NAME, /global/homes/n/NAME. */
static void take_group(struct text *text)
{
    struct text rest = *text, group = take_name(&rest, false);

    if (take_separator(&rest) && group.size && rest.size &&
        (is_digits(group) || (group.size == 1 && rest.data[0] == group.data[0])))
        *text = rest;
}

/* What follows the home folder that `path` names after a separator, or NULL if it names none. */
static const char *end_of_home(struct text path, bool is_first_folder)
{
    struct text folder = take_name(&path, false);

    if (text_is(folder, "root"))
        return is_first_folder && starts_with_separator(path) ? path.data : NULL;
    if (!holds_homes(folder) || !take_separator(&path))
        return NULL;
    if (folder.data[0] == 'h')
        take_group(&path);

    struct text rest = path, user = take_name(&rest, folder.data[0] == 'U');

    if (starts_with_separator(rest))
        return is_digits(user) && folder.data[0] == 'u' ? NULL : rest.data;
    /* With nothing after it, this may be a project's home/views.py, or the URL /users/list. */
    return is_first_folder && folder.data[0] != 'u' && take_name(&path, false).size ? path.data
                                                                                    : NULL;
}

/* A quick test that nearly every line fails. */
static bool may_name_home(struct text line, char separator)
{
    for (const char *at; (at = memchr(line.data, separator, line.size));) {
        line = text_between(at + 1, text_end(line));
        if (line.size && strchr("hrUu", line.data[0]) && end_of_home(line, true))
            return true;
    }
    return false;
}

/* Copies the content of the string that `text` is in, and takes it from `text`. */
static bool copy_string(struct text *text, bool hides, struct buffer *out)
{
    const char *copied = text->data;
    bool in_path = false, changed = false;

    while (text->size && text->data[0] != '"') {
        const char *at = text->data, *end;

        if (!take_separator(text)) {
            in_path = is_name_byte(*at) || *at == '~';
            *text = text_after(*text, *at == '\\' && text->size > 1 ? 2 : 1);
        } else if (hides && (end = end_of_home(*text, !in_path))) {
            buffer_add(out, text_between(copied, in_path || text->data[-1] == '\\' ? text->data : at));
            buffer_add_char(out, '~');
            *text = text_between(copied = end, text_end(*text));
            in_path = changed = true;
        }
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
