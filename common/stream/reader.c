#include "stream/reader.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/utf8.h"
#include "decode/formats.h"
#include "stream/consent.h"
#include "stream/device_word.h"
#include "stream/home_folders.h"
#include "stream/scan.h"
#include "stream/writer.h"
#include "json/escape.h"

void reader_open(struct reader *reader, struct list paths)
{
    static const char *standard_input[] = {"-"};

    *reader = (struct reader){
        .paths = paths.count ? paths : (struct list){.items = standard_input, .count = 1},
        .parser = alloc_zeroed(1, sizeof *reader->parser),
    };
}

static void begin_input(struct reader *reader)
{
    reader->input_is_open = true;
    reader->input_has_records = false;
    reader->line_number = 0;
    if (reader->input.file_size < 0)
        consent_give(reader->input.fd);
}

void reader_adopt(struct reader *reader, const struct input *input)
{
    reader_open(reader, (struct list){0});
    reader->input = *input;
    begin_input(reader);
    reader->next_path = reader->paths.count;
}

void reader_die(const struct reader *reader, const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    die("%s: line %lld: %s", reader->input.name, (long long)reader->line_number,
        buffer_string(&message));
}

static void release_lines(struct reader *reader)
{
    if (reader->passes_to)
        writer_settle(reader->passes_to);
}

/* The next line, with its newline if it has one. Empty at the end of the file. */
static struct text take_line(struct reader *reader)
{
    for (;;) {
        struct text window = input_window(&reader->input);
        const char *newline =
            memchr(window.data + reader->searched, '\n', window.size - reader->searched);

        if (newline) {
            window = text_between(window.data, newline + 1);
        } else {
            reader->searched = window.size;
            if (window.size > LINE_LIMIT)
                die("%s: line %lld: longer than the limit of 64 MiB; a stream has one record a "
                    "line",
                    reader->input.name, (long long)reader->line_number + 1);
            release_lines(reader);
            if (input_fill(&reader->input))
                continue;
            window = input_window(&reader->input);
        }
        reader->searched = 0;
        reader->line_number += window.size > 0;
        input_consume(&reader->input, window.size);
        return window;
    }
}

static _Noreturn void refuse_line(const struct reader *reader, struct text line,
                                  const struct json_error *error)
{
    if (text_is(text_trim(line), "{") || text_is(text_trim(line), "["))
        reader_die(reader,
                   "JSON that is spread over lines; put each record on one, as 'jq -c' does");
    if (!reader->input_has_records && !strchr("{[", line.data[strspn(line.data, " \t")]))
        reader_die(reader, "text, not a profpipe stream; if it is a report, make it again with "
                           "--format ndjson");
    if (error->offset == 0)
        reader_die(reader, "%s; see profpipe-stream(5)", error->cause);
    reader_die(reader, "column %zu: malformed JSON (%s); mend the line, or make the stream again",
               error->offset + 1, error->cause);
}

static inline bool parse(struct reader *reader, struct text line, struct json_error *error)
{
    struct record *record = &reader->record;
    struct buffer *whole = &reader->written_out;

    if (!record_parse(reader->parser, line, record, error))
        return false;
    if (record->is_abbreviated &&
        !(reader->keeps_models &&
          (!reader->passes_events || writer_may_abbreviate(reader->passes_to)))) {
        whole->size = 0;
        model_expand(record->model, line, whole);
        memset(buffer_reserve(whole, INPUT_PADDING), 0, INPUT_PADDING);
        return record_parse(reader->parser, buffer_text(whole), record, error);
    }
    record->in_place = record->line.data == line.data && line.data[line.size] == '\n';
    return true;
}

/* Reads into `record`, passing over blank lines and declarations. False at the end of the file. */
static bool read_record(struct reader *reader)
{
    if (reader->record_held) {
        reader->record_held = false;
        return true;
    }
    for (struct text line; (line = take_line(reader)).size;) {
        bool has_newline = line.data[line.size - 1] == '\n';
        struct json_error error;

        line.size -= has_newline;
        line.size -= text_ends(line, TEXT("\r"));
        text_take(&line, TEXT(UTF8_BOM)); /* On any line, since cat joins files. */
        if (reader->hides_homes && home_folders_hide(line, &reader->rewritten)) {
            memset(buffer_reserve(&reader->rewritten, INPUT_PADDING), 0, INPUT_PADDING);
            line = buffer_text(&reader->rewritten);
        }
        if (parse(reader, line, &error)) {
            reader->input_has_records = true;
            if (reader->record.kind != KIND_MODEL)
                return true;
            reader->line_number--; /* A message names the same line, abbreviated or not. */
            continue;
        }
        if (text_trim(line).size == 0)
            continue;

        bool is_whole = has_newline || (text_ends(line, TEXT("}")) && error.offset < line.size);

        if (is_whole || !(reader->framed || reader->input.cut))
            refuse_line(reader, line, &error);
        /* Half a line at the end: the missing `end`, or the cut gzip data, tells the story. */
    }
    return false;
}

static void close_input(struct reader *reader)
{
    release_lines(reader);
    input_close(&reader->input);
    reader->input_is_open = false;
}

static bool open_next_input(struct reader *reader)
{
    if (reader->next_path == reader->paths.count)
        return false;
    input_open(&reader->input, reader->paths.items[reader->next_path++]);
    reader->input.tolerate_cut = reader->partial;
    begin_input(reader);

    enum file_format format = sniff(&reader->input).format;

    /* What might be records gets to the parser, which can say what is wrong with it. */
    if (format != FORMAT_STREAM && format != FORMAT_JSON && format != FORMAT_UNKNOWN &&
        format != FORMAT_EMPTY)
        sniff_refuse(&reader->input, "a profpipe stream", "see profpipe-stream(5)");
    return true;
}

static void enter_frame(struct reader *reader)
{
    const struct json *begin = record_json(&reader->record);
    const struct json *format = json_member(begin, "format");
    struct buffer scratch = {0};
    int64_t version = STREAM_FORMAT;

    if (format && (!json_int(format, &version) || version != STREAM_FORMAT))
        reader_die(
            reader,
            "the stream is of format %.*s, and this program reads format %d; upgrade profpipe",
            TEXT_BRIEF(format->raw), STREAM_FORMAT);
    buffer_add(&reader->source, json_text(json_member(begin, "source"), &scratch));
    buffer_add(&reader->begin, reader->record.line);
    reader->lost_events = json_is(json_member(begin, "events"), JSON_FALSE);
    buffer_free(&scratch);
}

static _Noreturn void refuse_results(struct reader *reader)
{
    reader_die(reader,
               "an earlier stage dropped the events of %s; show a saved report with fmt-table or "
               "fmt-html, name the profile itself for anything else, and give --no-events only to "
               "the last filter",
               buffer_string(&reader->source));
}

bool reader_next_source(struct reader *reader)
{
    reader->framed = reader->lost_events = reader->source_over = false;
    reader->source.size = reader->begin.size = 0;
    reader->latest = (struct sort_key){INT64_MIN, INT64_MIN};
    reader->dropped = (struct dropped){0};
    memset(reader->skipped, 0, sizeof reader->skipped);
    reader_skip_none(reader);
    reader->parser->finds_models = reader->keeps_models;
    for (;;) {
        if (!reader->input_is_open && !open_next_input(reader))
            return false;
        reader->record_held = read_record(reader);
        if (!reader->input_has_records)
            die("%s: no records; the command that should have made them failed or found none",
                reader->input.name);
        if (reader->record_held || reader->input.cut) /* A cut needs a source for its note. */
            break;
        close_input(reader);
    }
    if (reader->record_held && reader->record.kind == KIND_BEGIN) {
        reader->record_held = false;
        reader->framed = true;
        enter_frame(reader);
    }
    if (reader->source.size == 0)
        buffer_add_string(&reader->source, reader->input.name);
    if (reader->needs_events && reader->lost_events)
        refuse_results(reader);
    return true;
}

/* Fatal, unless the user accepts it. Then the source ends with a note that says so. */
static const struct record *break_frame(struct reader *reader, const char *cause)
{
    struct buffer *line = &reader->note_line;
    struct json_error error;

    if (!reader->partial)
        reader_die(reader,
                   "%s, so an earlier stage failed or the stream was cut; mend that, or accept it "
                   "with --partial",
                   cause);
    line->size = 0;
    buffer_printf(
        line,
        "{\"kind\":\"note\",\"level\":\"warning\",\"incomplete\":true,\"code\":\"incomplete\","
        "\"text\":\"incomplete: "
        "%s (line %lld), so the figures cover only part of the profile\"}",
        cause, (long long)reader->line_number);
    memset(buffer_reserve(line, INPUT_PADDING), 0, INPUT_PADDING);
    if (!record_parse(reader->parser, buffer_text(line), &reader->note, &error))
        BUG("the note on a broken frame is malformed");
    reader->source_over = true;
    return &reader->note;
}

static ALWAYS_INLINE void check_order(struct reader *reader)
{
    struct sort_key key;

    if (!record_order(&reader->record, &key))
        return;
    if (sort_key_before(key, reader->latest))
        reader_die(reader,
                   "the %s at %lld ns is out of order, after an event at %lld ns; put span-sort in "
                   "front of %s",
                   kind_names[reader->record.kind].data, (long long)key.major,
                   (long long)reader->latest.major, program_name);
    reader->latest = key;
}

static void learn_unit(const struct record *profile)
{
    struct buffer scratch = {0};

    device_word_learn(json_text(json_member(record_json(profile), "unit"), &scratch));
    buffer_free(&scratch);
}

static __attribute__((noinline)) const struct record *take_any(struct reader *reader)
{
    reader->is_amid_abbreviations = false;
    if (reader->source_over)
        return NULL;
    if (!read_record(reader)) {
        bool broken = reader->framed || reader->input.cut;

        reader->input.cut = false; /* One note is enough. */
        return broken ? break_frame(reader, "the source has no end record") : NULL;
    }
    if (reader->record.kind == KIND_BEGIN) {
        reader->record_held = true;
        return reader->framed ? break_frame(reader, "a source begins before the last has ended")
                              : NULL;
    }
    if (reader->record.kind == KIND_END) {
        if (!reader->framed)
            return break_frame(reader, "an end record has no begin");
        if (dropped_is_evident(&reader->dropped))
            refuse_results(reader);
        return NULL;
    }
    if (reader->record.kind == KIND_PROFILE)
        learn_unit(&reader->record);
    if (reader->needs_events && !reader->dropped.has_events)
        dropped_add(&reader->dropped, &reader->record);
    if (reader->needs_order)
        check_order(reader);
    reader->is_amid_abbreviations = reader->record.is_abbreviated;
    return &reader->record;
}

static inline void consume_abbreviated(struct reader *reader, const char *newline)
{
    reader->record.line = text_between(input_window(&reader->input).data, newline);
    reader->record.in_place = true;
    reader->line_number++;
    input_consume(&reader->input, reader->record.line.size + 1);
}

/* The line's newline, or NULL if the window ends first. */
static inline const char *find_newline(const char *at)
{
    wide controls;

    while (!wide_any(controls = (wide_load(at) & ~0x1f) == 0))
        at += WIDE_SIZE;
    at += wide_first(controls);
    return *at == '\n' ? at : NULL;
}

/* An abbreviated line shows its own end, so it needs no search for the newline. */
static inline bool take_abbreviated(struct reader *reader)
{
    struct record *record = &reader->record;

    for (struct text window;
         text_starts(window = input_window(&reader->input), TEXT(ABBREVIATED_START));) {
        const char *times = scan_model(reader->parser, window.data, &record->model), *end;

        if (!times)
            return false;
        if (record->model->skipping == reader->skipping && (end = find_newline(times))) {
            consume_abbreviated(reader, end);
            reader->skipped[record->model->kind]++;
            if (record->model->is_passed)
                writer_pass(reader->passes_to, record);
            continue;
        }
        end = scan_abbreviated(reader->parser, record->model, text_between(times, text_end(window)),
                               record);
        if (!end || *end != '\n')
            return false;
        consume_abbreviated(reader, end);
        if (reader->needs_order)
            check_order(reader);
        return true;
    }
    return false;
}

const struct record *reader_next(struct reader *reader)
{
    return reader->is_amid_abbreviations && take_abbreviated(reader) ? &reader->record
                                                                     : take_any(reader);
}

void reader_close(struct reader *reader)
{
    if (reader->input_is_open)
        close_input(reader);
    record_parser_free(reader->parser);
    free(reader->parser);
    buffer_free(&reader->source);
    buffer_free(&reader->begin);
    buffer_free(&reader->note_line);
    buffer_free(&reader->rewritten);
    buffer_free(&reader->written_out);
}
