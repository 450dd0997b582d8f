#include "stream/record.h"

#include "base/error.h"
#include "io/read_ahead.h"
#include "stream/models.h"
#include "json/json.h"

#define AS_TEXT(symbol, name) {name, sizeof(name) - 1},

const struct text kind_names[] = {EACH_KIND(AS_TEXT)};
const struct text field_names[] = {EACH_FIELD(AS_TEXT)};

static size_t index_of(const struct text *names, size_t count, struct text name)
{
    size_t i = 0;

    while (i < count && !text_equal(names[i], name))
        i++;
    return i;
}

enum kind kind_named(struct text name)
{
    return (enum kind)index_of(kind_names, KIND_UNKNOWN, name);
}

enum field field_named(struct text name)
{
    return (enum field)index_of(field_names, FIELD_UNKNOWN, name);
}

bool record_int(const struct record *record, enum field field, int64_t *result)
{
    const struct value *value = &record->values[field];

    if (!record_has(record, field))
        return false;
    if (!value->is_integer)
        return number_parse_int(value->text, result);
    *result = value->integer;
    return true;
}

struct text record_whole_line(const struct record *record)
{
    struct buffer *whole = record->expansion;

    if (!record->is_abbreviated)
        return record->line;
    whole->size = 0;
    model_expand(record->model, record->line, whole);
    memset(buffer_reserve(whole, INPUT_PADDING), 0, INPUT_PADDING);
    return buffer_text(whole);
}

const struct json *record_json(const struct record *record)
{
    struct json_error error;
    const struct json *root =
        json_outline(record->tree, record_whole_line(record), JSON_FOLD_NOTHING, &error);

    if (!root)
        BUG("a record that parsed once no longer does");
    return root;
}

struct text record_reopen(const struct record *record, uint64_t omitted, struct buffer *scratch)
{
    struct text line = record->line;

    if (!(record->written & omitted)) {
        while (line.data[--line.size] != '}')
            continue;
        return line;
    }

    const struct json *root = record_json(record);
    struct buffer name = {0};

    scratch->size = 0;
    JSON_EACH_KEY (key, root) {
        if (omitted & FIELD_BIT(field_named(json_text(key, &name))))
            continue;
        buffer_add_char(scratch, scratch->size ? ',' : '{');
        buffer_add(scratch, json_member_raw(key));
    }
    buffer_free(&name);
    return buffer_text(scratch);
}
