#include "document.h"

#include "trace/round_trip.h"

void document_open(struct document *document, const char *path)
{
    *document = (struct document){0};
    output_open(&document->output, path);
    buffer_printf(&document->output.buffer,
                  "{\"" ROUND_TRIP_MARK "\":%d,\"displayTimeUnit\":\"ns\",\"traceEvents\":[",
                  STREAM_FORMAT);
}

void document_close(struct document *document)
{
    buffer_add(&document->output.buffer, TEXT("\n]}\n"));
    output_close(&document->output);
}

void document_start(struct document *document, char phase, struct place place)
{
    if (document->has_events)
        buffer_add_char(&document->output.buffer, ',');
    document->has_events = true;
    buffer_add(&document->output.buffer, TEXT("\n{\"ph\":\""));
    buffer_add_char(&document->output.buffer, phase);
    buffer_add_char(&document->output.buffer, '"');
    buffer_add_int(document_key(document, "pid"), place.pid);
    buffer_add_int(document_key(document, "tid"), place.tid);
}

void document_finish(struct document *document)
{
    buffer_add_char(&document->output.buffer, '}');
    output_drain(&document->output);
}

void document_time(struct document *document, const char *key, int64_t nanos)
{
    struct buffer *out = document_key(document, key);
    int64_t size = nanos < 0 ? -nanos : nanos;
    const char decimals[] = {'.', (char)('0' + size / 100 % 10), (char)('0' + size / 10 % 10),
                             (char)('0' + size % 10)};

    if (nanos < 0)
        buffer_add_char(out, '-');
    buffer_add_int(out, size / 1000);
    buffer_add_bytes(out, decimals, sizeof decimals);
}

void document_metadata(struct document *document, struct place place, const char *name,
                       struct text arguments)
{
    document_start(document, 'M', place);
    document_text(document, "name", text_of(name));
    buffer_add(document_key(document, "args"), arguments);
    document_finish(document);
}
