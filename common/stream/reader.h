/*
 * Reads streams, source by source, and enforces their frames. Bad input is fatal.
 *
 *     while (reader_next_source(&reader))
 *         while ((record = reader_next(&reader)))
 *             ...
 *
 * When reader_next() returns NULL the source is known to be whole, so it is safe to report on.
 */
#ifndef STREAM_READER_H
#define STREAM_READER_H

#include "cli/options.h"
#include "io/input.h"
#include "stream/dropped_events.h"
#include "stream/parse.h"

enum { LINE_LIMIT = 64 << 20 };

struct writer;

struct reader {
    /* The caller may set these after reader_open(). */
    bool partial;       /* a broken frame yields a note, not a failure */
    bool needs_order;   /* events out of stream order are a failure */
    bool hides_homes;   /* for formatters, in all but abbreviated events; see home_folders.h */
    bool keeps_models;  /* events may have models, and their lines be abbreviated */
    bool needs_events;  /* a source whose events were dropped is a failure */
    bool passes_events; /* so they stay abbreviated only if `passes_to` may write them so */
    struct writer *passes_to; /* settled before lines that are `in_place` move */

    /* About the current source. */
    bool framed;
    bool lost_events;              /* its `begin` says that they were dropped */
    int64_t skipped[KIND_UNKNOWN]; /* see reader_skip_like() */
    struct buffer source;          /* its name; for an anonymous source, that of the file */
    struct buffer begin;           /* its first line, if framed */

    struct list paths;
    size_t next_path;
    struct input input;
    bool input_is_open, input_has_records;
    int64_t line_number;
    size_t searched; /* bytes of the window that are known to hold no newline */
    struct record_parser *parser;
    struct record record;
    struct buffer rewritten;   /* the record's line, if it named a home folder */
    struct buffer written_out; /* the same, if it was abbreviated */
    bool record_held;          /* read, and not yet handed out */
    uint32_t skipping;         /* the models that have this number are skipped; it is never 0 */
    bool source_over, is_amid_abbreviations;
    struct sort_key latest;
    struct dropped dropped;
    struct buffer note_line;
    struct record note;
};

#define OPTION_PARTIAL(flag)                                                                       \
    OPTION_FLAG(0, "partial", flag, "accept input that is cut short, and say so in the report")

/* No paths means standard input. They are borrowed. */
void reader_open(struct reader *reader, struct list paths);

/* The same for an input that is open already, which the reader takes over. */
void reader_adopt(struct reader *reader, const struct input *input);

void reader_close(struct reader *reader);

/* Call it first, and again each time that reader_next() has returned NULL. */
bool reader_next_source(struct reader *reader);

/* Each record between `begin` and `end`, valid until the next call; then NULL. */
const struct record *reader_next(struct reader *reader);

enum skipped_events { PASS_THEM, DROP_THEM };

/*
 * Says that later events of the latest record's model are of no use to the caller, whatever their
 * tags, so that the reader may deal with them itself. That holds until the source ends, or until
 * reader_skip_none().
 */
static inline void reader_skip_like(struct reader *reader, enum skipped_events fate)
{
    if (reader->record.is_abbreviated) {
        reader->record.model->skipping = reader->skipping;
        reader->record.model->is_passed = fate == PASS_THEM && reader->passes_events;
    }
}

static inline void reader_skip_none(struct reader *reader)
{
    reader->skipping++;
}

/* Dies, with the file and line of the latest record in front of the message. */
_Noreturn void reader_die(const struct reader *reader, const char *format, ...) PRINTF_LIKE(2);

#endif
