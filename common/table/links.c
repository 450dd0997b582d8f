#include "table/links.h"

struct place place_of_label(const char *field, struct text value, bool is_critical)
{
    bool is_kind =
        strcmp(field, "class") == 0 &&
        (text_is(value, "memcpy") || text_is(value, "memset") || text_is(value, "graph"));

    return (struct place){is_kind ? "kind" : field, value, is_critical, .is_judged = is_critical};
}

/* Makes room for another item in front of the closing bracket. */
static void reopen(struct buffer *links)
{
    if (links->size)
        links->data[links->size - 1] = ',';
    else
        buffer_add_char(links, '[');
}

static void add_field(struct buffer *links, const char *field, struct text value)
{
    buffer_printf(links, "\"%s\":", field);
    json_add_string(links, value);
    buffer_add_char(links, ',');
}

void links_add(struct buffer *links, struct text words, struct place place)
{
    if (words.size == 0 || !(place.field || place.is_critical || place.has_start))
        return;
    reopen(links);
    buffer_add_string(links, "{\"text\":");
    json_add_string(links, words);
    if (place.table)
        buffer_printf(links, ",\"table\":\"%s\"", place.table);
    buffer_add_string(links, ",\"place\":{");
    if (place.field)
        add_field(links, place.field, place.value);
    if (place.source.size)
        add_field(links, "source", place.source);
    if (place.device.size)
        add_field(links, "device", place.device);
    if (place.has_rank)
        buffer_printf(links, "\"rank\":%lld,", (long long)place.rank);
    if (place.is_judged)
        buffer_add_string(links, "\"judged\":true,");
    if (place.is_critical)
        buffer_add_string(links, "\"critical\":true,");
    if (place.has_start)
        buffer_printf(links, "\"ts_ns\":%lld,", (long long)place.ts_ns);
    if (place.has_length)
        buffer_printf(links, "\"dur_ns\":%lld,", (long long)place.dur_ns);
    links->size--;
    buffer_add_string(links, "}}]");
}

void links_join(struct buffer *links, struct text others)
{
    if (others.size <= strlen("[]"))
        return;
    reopen(links);
    buffer_add(links, text_after(others, 1));
}

void links_write(struct buffer *links, struct writer *writer)
{
    if (links->size)
        writer_json(writer, "links", buffer_text(links));
    buffer_free(links);
}
