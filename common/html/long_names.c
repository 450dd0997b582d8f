#include "html/long_names.h"

#include "text/display.h"
#include "text/short_names.h"
#include "json/escape.h"

/* Further names of a table, and longer ones, are left for the browser to cut at their end. */
enum { MOST_NAMES = 5000, LONGEST_NAME = 8192 };

static const size_t widths[] = {20, 26, 32, 40, 52, 72, 100};

static void write_column(const struct long_names *names, uint32_t column, struct blob *records)
{
    struct short_names forms[COUNT_OF(widths)] = {0};
    struct buffer *out = &records->pending;
    const struct intern *all = &names->names;

    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        for (uint32_t id = 0; id < all->count; id++)
            if (intern_scope(all, id) == column)
                short_names_add(&forms[i], intern_text(all, id), widths[i]);
        if (forms[i].names.count)
            short_names_shorten(&forms[i]);
    }
    buffer_add_string(out, "{\"kind\":\"long_names\",\"table\":");
    json_add_string(out, buffer_text(&names->table));
    buffer_add_string(out, ",\"column\":");
    json_add_string(out, intern_text(&names->columns, column));
    buffer_add_string(out, ",\"names\":[");
    for (uint32_t id = 0, written = 0; id < all->count; id++) {
        struct text name = intern_text(all, id);

        if (intern_scope(all, id) != column)
            continue;
        buffer_add_string(out, written++ ? ",[" : "[");
        json_add_string(out, name);
        for (size_t i = COUNT_OF(widths); i-- > 0;) {
            if (display_width(name) > widths[i]) {
                buffer_add_char(out, ',');
                json_add_string(out, short_names_get(&forms[i], name, widths[i]));
            }
        }
        buffer_add_char(out, ']');
        blob_drain(records);
    }
    buffer_add_string(out, "]}\n");
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        short_names_free(&forms[i]);
}

void long_names_finish(struct long_names *names, struct blob *records)
{
    for (uint32_t column = 0; column < names->columns.count; column++)
        write_column(names, column, records);
    buffer_free(&names->table);
    buffer_free(&names->tree);
    buffer_free(&names->scratch);
    intern_free(&names->columns);
    intern_free(&names->names);
    *names = (struct long_names){0};
}

static struct text text_member(struct long_names *names, const struct json *object, const char *key)
{
    const struct json *value = json_member(object, key);

    return json_is(value, JSON_STRING) ? json_text(value, &names->scratch) : TEXT("");
}

/* A sentence and the path of a tree are read from one end, and are cut at the other. */
static void add_cells(struct long_names *names, const struct json *row)
{
    JSON_EACH_KEY (key, row) {
        const struct json *value = json_value_of(key);

        if (!json_is(value, JSON_STRING) || value->raw.size <= widths[0] ||
            value->raw.size > LONGEST_NAME || text_ends(value->raw, TEXT(".\"")) ||
            text_equal(json_text(key, &names->scratch), buffer_text(&names->tree)))
            continue;

        uint32_t column = intern_add(&names->columns, 0, json_text(key, &names->scratch));

        intern_add(&names->names, column, json_text(value, &names->scratch));
    }
}

/* Most rows have only short strings, and need not be parsed again. */
static bool may_have_long_cell(struct text line)
{
    const char *end = text_end(line);

    for (const char *open = json_plain_end(line.data, end), *close; open < end;
         open = json_plain_end(close + 1, end)) {
        close = json_plain_end(open + 1, end);
        if (*open != '"' || close == end || *close != '"' ||
            (close[1] != ':' && (size_t)(close - open) >= widths[0]))
            return true;
    }
    return false;
}

void long_names_add(struct long_names *names, const struct record *record, struct blob *records)
{
    if (record->kind == KIND_TABLE) {
        const struct json *header = record_json(record);

        long_names_finish(names, records);
        buffer_add(&names->table, text_member(names, header, "id"));
        buffer_add(&names->tree, text_member(names, header, "tree"));
    } else if (record->kind == KIND_ROW && names->names.count < MOST_NAMES &&
               may_have_long_cell(record->line)) {
        const struct json *row = record_json(record);

        if (text_equal(text_member(names, row, "table"), buffer_text(&names->table)))
            add_cells(names, row);
    }
}
