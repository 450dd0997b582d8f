#include "stream/writer.h"

#include <unistd.h>

#include "base/error.h"
#include "stream/consent.h"
#include "stream/device_word.h"
#include "stream/home_folders.h"

static struct buffer promised_begin;

static void break_frame(void)
{
    output_write_all(STDOUT_FILENO, buffer_text(&promised_begin));
}

void writer_promise_source(struct text source)
{
    writer_make_begin(&promised_begin, source);
    buffer_add_char(&promised_begin, '\n');
    error_add_cleanup(break_frame);
}

void writer_open(struct writer *writer, const char *path)
{
    *writer = (struct writer){0};
    output_open(&writer->output, path);
}

bool writer_seek_consent(struct writer *writer)
{
    enum { EVENTS_BETWEEN_ASKING = 1024 };

    writer->abbreviates = writer->unabbreviated++ % EVENTS_BETWEEN_ASKING == 0 &&
                          !writer->output.zlib && consent_is_given(writer->output.fd);
    writer->output.uses_ring = writer->abbreviates;
    return writer->abbreviates;
}

void writer_settle(struct writer *writer)
{
    output_write(&writer->output, writer->passing);
    writer->passing = (struct text){0};
}

/* Does not drain, so that the `end` is never the last thing flushed before the output is whole. */
static void end_source(struct writer *writer)
{
    writer_settle(writer);
    if (writer->in_source)
        buffer_add(&writer->output.buffer, TEXT("{\"kind\":\"end\"}\n"));
    writer->in_source = false;
}

void writer_close(struct writer *writer)
{
    end_source(writer);
    output_close(&writer->output);
    buffer_free(&writer->scratch);
    abbreviator_free(&writer->abbreviator);
}

void writer_begin_line(struct writer *writer, struct text line)
{
    end_source(writer);
    buffer_add(&writer->output.buffer, line);
    buffer_add_char(&writer->output.buffer, '\n');
    promised_begin.size = 0;
    output_flush(&writer->output);
    writer->in_source = true;
}

void writer_make_begin(struct buffer *line, struct text source)
{
    buffer_printf(line, "{\"kind\":\"begin\",\"format\":%d,\"source\":", STREAM_FORMAT);
    json_add_string(line, source);
    buffer_add_char(line, '}');
}

void writer_mark_no_events(struct buffer *line)
{
    while (line->data[--line->size] != '}')
        continue;
    buffer_add(line, TEXT(",\"events\":false}"));
}

void writer_begin(struct writer *writer, struct text source)
{
    struct buffer line = {0};

    device_word_forget();
    writer_make_begin(&line, source);
    writer_begin_line(writer, buffer_text(&line));
    buffer_free(&line);
}

void writer_unit(struct writer *writer, const char *unit)
{
    writer_string(writer, "unit", unit);
    device_word_learn(text_of(unit));
}

void writer_strings(struct writer *writer, const char *key, const char *const *values, size_t count)
{
    struct buffer *out = writer_key(writer, key);

    buffer_add_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            buffer_add_char(out, ',');
        json_add_string(out, text_of(values[i]));
    }
    buffer_add_char(out, ']');
}

void writer_hide_homes(struct writer *writer)
{
    struct buffer *out = &writer->output.buffer;

    if (home_folders_hide(text_after(buffer_text(out), writer->record_start), &writer->scratch)) {
        out->size = writer->record_start;
        buffer_add(out, buffer_text(&writer->scratch));
    }
}

void writer_line(struct writer *writer, struct text line)
{
    writer_settle(writer);
    writer->record_start = writer->output.buffer.size;
    buffer_add(&writer->output.buffer, line);
    buffer_add_char(&writer->output.buffer, '\n');
    if (writer->hides_homes)
        writer_hide_homes(writer);
    output_drain(&writer->output);
}

static inline void prepare_for(struct writer *writer, const struct record *record)
{
    if (writer->passing.size)
        writer_settle(writer);
    if (abbreviator_lacks(&writer->abbreviator, record))
        abbreviator_declare(&writer->abbreviator, record->model, &writer->output.buffer);
}

void writer_pass_apart(struct writer *writer, const struct record *record)
{
    prepare_for(writer, record);
    if (record->in_place)
        writer->passing = (struct text){record->line.data, record->line.size + 1};
    else
        writer_line(writer, record->line);
}

void writer_amend(struct writer *writer, const struct record *record, uint64_t replaced)
{
    prepare_for(writer, record);
    writer->record_start = writer->output.buffer.size;
    buffer_add(&writer->output.buffer, record_reopen(record, replaced, &writer->scratch));
}

void writer_tag(struct writer *writer, const struct record *event, uint64_t replaced,
                struct text tags)
{
    struct buffer *out = &writer->output.buffer;
    uint32_t number = INTERN_NONE;

    if (writer->passing.size)
        writer_settle(writer);
    if (event->is_abbreviated && tags.size && !(event->written & replaced))
        number = abbreviator_number_tagged(&writer->abbreviator, event, tags, out);
    if (number == INTERN_NONE) {
        writer_amend(writer, event, replaced);
        buffer_add(out, tags);
        return;
    }

    const char *times = event->values[__builtin_ctzll(event->present & TIME_FIELDS)].text.data - 1;

    writer->record_start = out->size;
    buffer_add(out, TEXT(ABBREVIATED_START));
    buffer_add_int(out, number);
    buffer_add(out, text_between(times, text_end(event->line) - 1));
}

enum note { INFO, WARNING, INCOMPLETE };

static void write_note(struct writer *writer, enum note note, const char *code, const char *format,
                       va_list arguments)
{
    struct buffer text = {0};

    buffer_add_string(&text, note == INCOMPLETE ? "incomplete: " : "");
    buffer_vprintf(&text, device_reword(format), arguments);
    writer_start(writer, KIND_NOTE);
    writer_string(writer, "level", note == INFO ? "info" : "warning");
    if (note == INCOMPLETE)
        writer_true(writer, "incomplete");
    writer_string(writer, "code", code);
    writer_text(writer, "text", buffer_text(&text));
    writer_finish(writer);
    buffer_free(&text);
}

void writer_info(struct writer *writer, const char *code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_note(writer, INFO, code, format, arguments);
    va_end(arguments);
}

void writer_warning(struct writer *writer, const char *code, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_note(writer, WARNING, code, format, arguments);
    va_end(arguments);
}

void writer_incomplete(struct writer *writer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    write_note(writer, INCOMPLETE, "incomplete", format, arguments);
    va_end(arguments);
}
