/* What a formatter shows as a note: a `note`, or a `finding` that no verdict has gathered. */
#ifndef STREAM_SHOWN_NOTE_H
#define STREAM_SHOWN_NOTE_H

#include "stream/record.h"

static inline bool record_shows_as_note(const struct record *record)
{
    return record->kind == KIND_NOTE || record->kind == KIND_FINDING;
}

static inline bool note_is_warning(const struct json *note)
{
    return json_string_is(json_member(note, "level"), "warning");
}

/* Appends the note's text, with its controls escaped. */
void note_add_text(struct buffer *out, const struct json *note);

/* Prints "SOURCE: warning: TEXT" or "SOURCE: note: TEXT" on standard error. `source` may be NULL.
 */
void note_print(const char *source, const struct json *note);
void note_print_text(const char *source, bool is_warning, const char *text);

#endif
