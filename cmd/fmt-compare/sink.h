/* The two formats, value by value. What has no value is null in JSON, and an empty cell in CSV. */
#ifndef SINK_H
#define SINK_H

#include "fraction.h"
#include "report.h"

/* All zero but for its first three members to begin with. */
struct sink {
    struct buffer *out;
    struct report *report;
    bool is_csv;
    bool has_item; /* in the current row, object or array */
    bool after_key;
    int depth;
    struct buffer name, scratch;
};

/* CSV: the header, in which a leading '1' or '2' stands for a trace's label; the end of a row. */
void sink_header(struct sink *sink, const char *const *names, size_t count);
void sink_end_row(struct sink *sink);

/* The key of the next value, with "trace1_" in front if it is that trace's. CSV ignores it. */
struct sink *sink_key(struct sink *sink, enum trace trace, const char *name);
struct sink *sink_text_key(struct sink *sink, struct text name);

/* JSON: `bracket` is one of "{}[]". */
void sink_open(struct sink *sink, char bracket);
void sink_close(struct sink *sink, char bracket);

void sink_int(struct sink *sink, int64_t value);
void sink_bool(struct sink *sink, bool value);
void sink_text(struct sink *sink, struct text text);

/* CSV has this many decimals. JSON has as many as it needs, up to six. */
void sink_fraction(struct sink *sink, struct fraction fraction, int decimals);

/* A field of a row, as text or as an amount, which may be absent. */
void sink_field(struct sink *sink, const struct row *row, enum trace trace, const char *field);
void sink_amount(struct sink *sink, const struct row *row, enum trace trace, const char *field);

/* A value as the stream has it, which may be NULL. */
void sink_copy(struct sink *sink, const struct json *value);

void sink_label(struct sink *sink, enum trace trace);

void sink_free(struct sink *sink);

#endif
