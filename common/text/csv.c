#include "text/csv.h"

#include "text/display.h"

/* Keeps newlines and tabs, which CSV can quote, and escapes the other controls. */
static void escape_controls(struct buffer *out, struct text text)
{
    size_t start = 0;

    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\n' || text.data[i] == '\t') {
            display_escape(out, (struct text){text.data + start, i - start});
            buffer_add_char(out, text.data[i]);
            start = i + 1;
        }
    }
    display_escape(out, text_after(text, start));
}

/* Some spreadsheets pass over white space before they look for a formula. */
static bool could_be_formula(struct text text)
{
    struct text trimmed = text_trim(text);

    return text_starts(text, TEXT("\t")) || text_starts(text, TEXT("\r")) ||
           (trimmed.size && trimmed.data[0] && strchr("=+-@", trimmed.data[0]));
}

void csv_add_text(struct buffer *out, struct text text, struct buffer *scratch)
{
    scratch->size = 0;
    if (could_be_formula(text))
        buffer_add_char(scratch, '\'');
    escape_controls(scratch, text);

    /* A semicolon separates fields in some locales, and what followed it could be a formula. */
    const char *safe = buffer_string(scratch);
    const char *quote = !*safe || strpbrk(safe, "\",;\n\t") ? "\"" : "";

    buffer_add_string(out, quote);
    for (; *safe; safe++) {
        if (*safe == '"')
            buffer_add_char(out, '"');
        buffer_add_char(out, *safe);
    }
    buffer_add_string(out, quote);
}
