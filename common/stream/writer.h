/*
 * Writes streams. A record is writer_start(), a call for each field, and writer_finish(). Keys are
 * written as they are given, so they must need no escapes.
 *
 * A source's `end` is held back until the next source begins or the writer closes. So a program
 * that dies between two sources still leaves a broken frame, and no later stage can mistake its
 * output for the whole.
 */
#ifndef STREAM_WRITER_H
#define STREAM_WRITER_H

#include "io/output.h"
#include "stream/abbreviator.h"
#include "json/escape.h"

struct writer {
    struct output output;
    struct text passing; /* adjacent lines, still in a reader's window, that come next */
    bool in_source;
    bool hides_homes;       /* set by a decoder; see home_folders.h */
    bool abbreviates;       /* see consent.h */
    uint64_t unabbreviated; /* events so far */
    size_t record_start;    /* in the output's buffer */
    struct buffer scratch;
    struct abbreviator abbreviator;
};

void writer_open(struct writer *writer, const char *path);
void writer_close(struct writer *writer);

/* Either ends any earlier source and begins another, and flushes. The second copies a `begin`. */
void writer_begin(struct writer *writer, struct text source);
void writer_begin_line(struct writer *writer, struct text line);

/*
 * For a producer that must look at its input to know what its first source is. If the program dies
 * before a source has begun, standard output gets a `begin` with this name, and so a broken frame.
 */
void writer_promise_source(struct text source);

/* Appends the `begin` that writer_begin() would write. */
void writer_make_begin(struct buffer *line, struct text source);

/* Makes a `begin` say that the source's events were dropped. */
void writer_mark_no_events(struct buffer *line);

/* Call it for each event until it is true. It sets `abbreviates`. */
bool writer_seek_consent(struct writer *writer);

/* Whether the next event may be abbreviated. Once it is true, it stays so. */
static inline bool writer_may_abbreviate(struct writer *writer)
{
    return writer->abbreviates || writer_seek_consent(writer);
}

/* Writes out `passing`. The reader must call it before its window moves. */
void writer_settle(struct writer *writer);

/* For writer_pass(). */
void writer_pass_apart(struct writer *writer, const struct record *record);

/* Passes a record on, byte for byte. A run of them goes from the reader's window to write(2). */
static inline void writer_pass(struct writer *writer, const struct record *record)
{
    if (record->in_place && writer->passing.size &&
        text_end(writer->passing) == record->line.data &&
        !abbreviator_lacks(&writer->abbreviator, record))
        writer->passing.size += record->line.size + 1;
    else
        writer_pass_apart(writer, record);
}

/* Writes a line that was a record, adding its newline. */
void writer_line(struct writer *writer, struct text line);

/* Starts with a copy of `record`, less the fields in `replaced`, for more to be added. */
void writer_amend(struct writer *writer, const struct record *record, uint64_t replaced);

/* As writer_amend(), and adds tags that many events share: JSON members, each after a comma. */
void writer_tag(struct writer *writer, const struct record *event, uint64_t replaced,
                struct text tags);

static inline void writer_start(struct writer *writer, enum kind kind)
{
    if (writer->passing.size)
        writer_settle(writer);
    writer->record_start = writer->output.buffer.size;
    buffer_add(&writer->output.buffer, TEXT("{\"kind\":\""));
    buffer_add(&writer->output.buffer, kind_names[kind]);
    buffer_add_char(&writer->output.buffer, '"');
}

/* Writes a key, and returns the buffer to which the caller adds its value. */
static inline struct buffer *writer_key(struct writer *writer, const char *key)
{
    size_t size = strlen(key); /* A constant, once this is inlined. */
    char *at = buffer_reserve(&writer->output.buffer, size + 4);

    at[0] = ',';
    at[1] = '"';
    memcpy(at + 2, key, size);
    at[size + 2] = '"';
    at[size + 3] = ':';
    writer->output.buffer.size += size + 4;
    return &writer->output.buffer;
}

static inline void writer_int(struct writer *writer, const char *key, int64_t value)
{
    json_add_int(writer_key(writer, key), value);
}

static inline void writer_text(struct writer *writer, const char *key, struct text value)
{
    json_add_string(writer_key(writer, key), value);
}

static inline void writer_string(struct writer *writer, const char *key, const char *value)
{
    writer_text(writer, key, text_of(value));
}

/* A field that is an array of strings. */
void writer_strings(struct writer *writer, const char *key, const char *const *values,
                    size_t count);

/* A value that is JSON already. */
static inline void writer_json(struct writer *writer, const char *key, struct text json)
{
    buffer_add(writer_key(writer, key), json);
}

static inline void writer_true(struct writer *writer, const char *key)
{
    writer_json(writer, key, TEXT("true"));
}

/* Whole members that are JSON already, each with a comma in front. */
static inline void writer_members(struct writer *writer, struct text members)
{
    buffer_add(&writer->output.buffer, members);
}

/* The `unit` of a `profile`, such as "NPU". Later notes on the source then use that word. */
void writer_unit(struct writer *writer, const char *unit);

/* Rewrites the latest record without its home folders. */
void writer_hide_homes(struct writer *writer);

/* As writer_finish(), but the record is sure to be still in the output's buffer. */
static inline void writer_end_line(struct writer *writer)
{
    buffer_add(&writer->output.buffer, TEXT("}\n"));
    if (writer->hides_homes)
        writer_hide_homes(writer);
}

static inline void writer_finish(struct writer *writer)
{
    writer_end_line(writer);
    output_drain(&writer->output);
}

/* A note tells the reader of a report what to know or be wary of. Programs go by its code. */
void writer_info(struct writer *writer, const char *code, const char *format, ...) PRINTF_LIKE(3);
void writer_warning(struct writer *writer, const char *code, const char *format, ...)
    PRINTF_LIKE(3);

/* The warning for input that --partial let through. */
void writer_incomplete(struct writer *writer, const char *format, ...) PRINTF_LIKE(2);

#endif
