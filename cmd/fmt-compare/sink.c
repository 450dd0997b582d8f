#include "sink.h"

#include "text/csv.h"
#include "json/escape.h"

enum { JSON_DECIMALS = 6 };

static void start_line(struct sink *sink)
{
    buffer_printf(sink->out, "\n%*s", 2 * sink->depth, "");
}

static void start_item(struct sink *sink)
{
    buffer_add_string(sink->out, sink->has_item ? "," : "");
    if (sink->depth)
        start_line(sink);
    sink->has_item = true;
}

static void start_value(struct sink *sink)
{
    if (!sink->after_key)
        start_item(sink);
    sink->after_key = false;
}

static void write_nothing(struct sink *sink)
{
    start_value(sink);
    buffer_add_string(sink->out, sink->is_csv ? "" : "null");
}

static struct text label_of(struct sink *sink, enum trace trace)
{
    return row_text(sink->report, report_side(sink->report, SIDES, trace), NO_TRACE, "label");
}

static void add_lower_case(struct buffer *out, struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];

        buffer_add_char(out, (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c));
    }
}

void sink_header(struct sink *sink, const char *const *names, size_t count)
{
    struct buffer labels[2] = {0};

    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        add_lower_case(&labels[trace], label_of(sink, trace));

    bool differ = !text_equal(buffer_text(&labels[TRACE1]), buffer_text(&labels[TRACE2]));

    for (size_t i = 0; i < count; i++) {
        bool of_trace = names[i][0] == '1' || names[i][0] == '2';

        sink->name.size = 0;
        if (of_trace && differ)
            buffer_add(&sink->name, buffer_text(&labels[names[i][0] - '1']));
        else if (of_trace)
            buffer_printf(&sink->name, "trace%c", names[i][0]);
        buffer_add_string(&sink->name, names[i] + of_trace);
        sink_text(sink, buffer_text(&sink->name));
    }
    sink_end_row(sink);
    for (enum trace trace = TRACE1; trace <= TRACE2; trace++)
        buffer_free(&labels[trace]);
}

void sink_end_row(struct sink *sink)
{
    buffer_add_string(sink->out, "\r\n");
    sink->has_item = false;
}

struct sink *sink_text_key(struct sink *sink, struct text name)
{
    if (sink->is_csv)
        return sink;
    start_item(sink);
    json_add_string(sink->out, name);
    buffer_add_string(sink->out, ": ");
    sink->after_key = true;
    return sink;
}

struct sink *sink_key(struct sink *sink, enum trace trace, const char *name)
{
    static const char *const prefixes[] = {"trace1_", "trace2_", ""};

    sink->name.size = 0;
    buffer_printf(&sink->name, "%s%s", prefixes[trace], name);
    return sink_text_key(sink, buffer_text(&sink->name));
}

void sink_open(struct sink *sink, char bracket)
{
    start_value(sink);
    buffer_add_char(sink->out, bracket);
    sink->depth++;
    sink->has_item = false;
}

void sink_close(struct sink *sink, char bracket)
{
    sink->depth--;
    if (sink->has_item)
        start_line(sink);
    buffer_add_char(sink->out, bracket);
    buffer_add_string(sink->out, sink->depth ? "" : "\n");
    sink->has_item = true;
}

void sink_int(struct sink *sink, int64_t value)
{
    start_value(sink);
    buffer_add_int(sink->out, value);
}

void sink_bool(struct sink *sink, bool value)
{
    start_value(sink);
    buffer_add_string(sink->out, value ? "true" : "false");
}

void sink_text(struct sink *sink, struct text text)
{
    start_value(sink);
    if (sink->is_csv)
        csv_add_text(sink->out, text, &sink->scratch);
    else
        json_add_string(sink->out, text);
}

void sink_fraction(struct sink *sink, struct fraction fraction, int decimals)
{
    struct buffer *out = sink->out;

    if (!fraction_has_value(fraction)) {
        write_nothing(sink);
        return;
    }
    start_value(sink);
    fraction_write(out, fraction, sink->is_csv ? decimals : JSON_DECIMALS);
    while (!sink->is_csv && out->data[out->size - 1] == '0' && out->data[out->size - 2] != '.')
        out->size--;
}

void sink_field(struct sink *sink, const struct row *row, enum trace trace, const char *field)
{
    if (row_value(sink->report, row, trace, field))
        sink_text(sink, row_text(sink->report, row, trace, field));
    else
        write_nothing(sink);
}

void sink_amount(struct sink *sink, const struct row *row, enum trace trace, const char *field)
{
    if (row_value(sink->report, row, trace, field))
        sink_int(sink, row_amount(sink->report, row, trace, field));
    else
        write_nothing(sink);
}

void sink_copy(struct sink *sink, const struct json *value)
{
    if (!value) {
        write_nothing(sink);
    } else if (sink->is_csv && value->type != JSON_NUMBER) {
        sink_text(sink, json_text(value, &sink->report->scratch));
    } else {
        start_value(sink);
        buffer_add(sink->out, value->raw);
    }
}

void sink_label(struct sink *sink, enum trace trace)
{
    sink_text(sink, label_of(sink, trace));
}

void sink_free(struct sink *sink)
{
    buffer_free(&sink->name);
    buffer_free(&sink->scratch);
}
