#include "html/page.h"

#include "io/input.h"
#include "io/temporary.h"
#include "json/escape.h"

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>profpipe report</title>\n";

static const char tail[] = "<noscript>This report needs JavaScript.</noscript>\n"
                           "<script>start();</script>\n</body>\n</html>\n";

void html_init(struct html_page *page, bool compress)
{
    *page = (struct html_page){
        compress, .body = {.name = temporary_folder(), .fd = temporary_create_unlinked()}};
    blob_init(&page->index, compress);
}

void html_begin_source(struct html_page *page)
{
    blob_init(&page->records, page->compress);
    events_init(&page->events, page->compress);
}

void html_add(struct html_page *page, const struct record *record)
{
    if (kind_is_event(record->kind)) {
        events_add(&page->events, record);
    } else {
        buffer_add(&page->records.pending, record->line);
        buffer_add_char(&page->records.pending, '\n');
        blob_drain(&page->records);
    }
}

void html_end_source(struct html_page *page, struct text name)
{
    buffer_add_string(&page->index.pending, "{\"name\":");
    json_add_string(&page->index.pending, name);
    buffer_printf(&page->index.pending, ",\"eventCount\":%lld}\n", (long long)page->events.count);
    blob_write(&page->records, "records", page->source_count, &page->body);
    events_write(&page->events, page->source_count++, &page->body);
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

void html_write(struct html_page *page, struct output *output)
{
    blob_write(&page->index, "sources", 0, &page->body);
    output_flush(&page->body);
    buffer_printf(&output->buffer, "%s%s</head>\n<body>\n", head, (const char *)page_assets);
    copy_body(&page->body, output);
    buffer_add_string(&output->buffer, tail);
    output_close(&page->body);
}
