#include "stream/shown_note.h"

#include "base/error.h"
#include "text/display.h"

void note_add_text(struct buffer *out, const struct json *note)
{
    struct buffer scratch = {0};

    display_escape(out, json_text(json_member(note, "text"), &scratch));
    buffer_free(&scratch);
}

void note_print_text(const char *source, bool is_warning, const char *text)
{
    warn("%s%s%s: %s", source ? source : "", source ? ": " : "", is_warning ? "warning" : "note",
         text);
}

void note_print(const char *source, const struct json *note)
{
    struct buffer text = {0};

    note_add_text(&text, note);
    note_print_text(source, note_is_warning(note), buffer_string(&text));
    buffer_free(&text);
}
