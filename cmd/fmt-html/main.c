/*
 * fmt-html: renders streams as one offline, interactive page.
 *
 * The drawing is all done by the scripts in page/ and views/. This program only packs the records
 * for them. Those travel as base64, so no text from a profile is ever part of the markup.
 */
#include "assets.h"
#include "events.h"
#include "io/temporary.h"
#include "stream/reader.h"
#include "json/escape.h"

static const char *output_path;
static bool partial, no_events, no_compress;

static const struct option options[] = {
    OPTION_FLAG(0, "no-events", &no_events, "leave out the events, and so the timelines"),
    OPTION_FLAG(0, "no-compress", &no_compress, "do not gzip the data in the page"),
    OPTION_PARTIAL(&partial),
    OPTION_OUTPUT(&output_path),
    OPTION_QUIET,
};

static const struct command command = {
    .name = "fmt-html",
    .operands = "[STREAM...]",
    .summary =
        "Render the tables, views and events of streams as one HTML file, which needs no network.",
    .options = options,
    .option_count = COUNT_OF(options),
    .examples = "nvtx-extract run.sqlite | cp-sweep | kern-attr | fmt-html -o run.html\n"
                "msop-decode OPPROF_dir | fmt-html -o op.html",
};

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>profpipe report</title>\n";

static const char tail[] = "<noscript>This report needs JavaScript.</noscript>\n"
                           "<script>start();</script>\n</body>\n</html>\n";

/* Writes the source's blobs, and adds a line about it to the index. */
static void pack_source(struct reader *reader, size_t number, struct blob *index,
                        struct output *body)
{
    struct blob records;
    struct events events;

    blob_init(&records, !no_compress);
    events_init(&events, !no_compress);
    for (const struct record *record; (record = reader_next(reader));) {
        if (!kind_is_event(record->kind)) {
            buffer_add(&records.pending, record->line);
            buffer_add_char(&records.pending, '\n');
            blob_drain(&records);
        } else if (!no_events) {
            events_add(&events, record);
        }
    }
    buffer_add_string(&index->pending, "{\"name\":");
    json_add_string(&index->pending, buffer_text(&reader->source));
    buffer_printf(&index->pending, ",\"eventCount\":%lld}\n", (long long)events.count);
    blob_write(&records, "records", number, body);
    events_write(&events, number, body);
}

static void pack_sources(struct list paths, struct output *body)
{
    struct reader reader;
    struct blob index;

    reader_open(&reader, paths);
    reader.hides_homes = true;
    reader.partial = partial;
    blob_init(&index, !no_compress);
    for (size_t number = 0; reader_next_source(&reader); number++)
        pack_source(&reader, number, &index, body);
    reader_close(&reader);
    blob_write(&index, "sources", 0, body);
    output_flush(body);
}

static void copy_body(struct output *body, struct output *output)
{
    struct input input;

    input_open_again(&input, body->fd, body->name);
    do {
        output_write(output, input_window(&input));
        input_consume(&input, input_window(&input).size);
    } while (input_fill(&input));
    input_close(&input);
}

int main(int argc, char **argv)
{
    struct list paths = options_parse(&command, argc, argv);
    struct output output;

    if (!output_path && isatty(STDOUT_FILENO))
        options_die("a page is of no use on a terminal; name a file with -o");
    output_open(&output, output_path);

    /* Nothing reaches the output until all of the input is known to be whole. */
    struct output body = {.name = temporary_folder(), .fd = temporary_create_unlinked()};

    pack_sources(paths, &body);
    buffer_printf(&output.buffer, "%s%s</head>\n<body>\n", head, (const char *)page_assets);
    copy_body(&body, &output);
    buffer_add_string(&output.buffer, tail);
    output_close(&body);
    output_close(&output);
    return 0;
}
