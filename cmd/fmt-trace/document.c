#include "document.h"

#include "base/error.h"
#include "trace/export.h"

void document_open(struct document *document, const char *path)
{
    *document = (struct document){.compress = path && text_ends(text_of(path), TEXT(".gz"))};
    output_open(&document->output, path);
    if (document->compress && deflateInit2(&document->zlib, Z_BEST_SPEED, Z_DEFLATED,
                                           16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        die("out of memory");
    buffer_printf(&document->text,
                  "{\"" EXPORT_MARK "\":%d,\"displayTimeUnit\":\"ns\",\"traceEvents\":[",
                  STREAM_FORMAT);
}

static void compress_text(struct document *document, int flush)
{
    struct buffer *packed = &document->output.buffer;
    z_stream *zlib = &document->zlib;

    zlib->next_in = (unsigned char *)document->text.data;
    zlib->avail_in = (uInt)document->text.size;
    do {
        zlib->next_out = (unsigned char *)buffer_reserve(packed, OUTPUT_WRITE_SIZE);
        zlib->avail_out = OUTPUT_WRITE_SIZE;
        deflate(zlib, flush);
        packed->size += OUTPUT_WRITE_SIZE - zlib->avail_out;
        output_drain(&document->output);
    } while (zlib->avail_out == 0);
}

static void write_text(struct document *document, int flush)
{
    if (document->compress)
        compress_text(document, flush);
    else
        output_write(&document->output, buffer_text(&document->text));
    document->text.size = 0;
}

void document_close(struct document *document)
{
    buffer_add(&document->text, TEXT("\n]}\n"));
    write_text(document, Z_FINISH);
    if (document->compress)
        deflateEnd(&document->zlib);
    output_close(&document->output);
    buffer_free(&document->text);
}

void document_start(struct document *document, char phase, struct place place)
{
    if (document->has_events)
        buffer_add_char(&document->text, ',');
    document->has_events = true;
    buffer_add(&document->text, TEXT("\n{\"ph\":\""));
    buffer_add_char(&document->text, phase);
    buffer_add_char(&document->text, '"');
    buffer_add_int(document_key(document, "pid"), place.pid);
    buffer_add_int(document_key(document, "tid"), place.tid);
}

void document_finish(struct document *document)
{
    buffer_add_char(&document->text, '}');
    if (document->text.size >= OUTPUT_WRITE_SIZE)
        write_text(document, Z_NO_FLUSH);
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
