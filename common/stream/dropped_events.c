#include "stream/dropped_events.h"

static bool is_positive(const struct json *value)
{
    int64_t number;

    return json_is(value, JSON_NUMBER) && json_int(value, &number) && number > 0;
}

static void add_row(struct dropped *dropped, const struct record *record)
{
    const struct json *row = record_json(record);

    if (text_is(record_table(record), "selection"))
        dropped->needs_none |=
            !is_positive(json_member(row, "ranges")) && !is_positive(json_member(row, "gpu_ns"));
    JSON_EACH_KEY (key, row)
        dropped->has_remains |= is_positive(json_value_of(key));
}

void dropped_add(struct dropped *dropped, const struct record *record)
{
    if (kind_is_event(record->kind))
        dropped->has_events = true;
    else if (record->kind == KIND_DEVICE)
        dropped->has_remains = true;
    else if (record->kind == KIND_PROFILE)
        dropped->needs_none |= json_string_is(json_member(record_json(record), "type"), "msopprof");
    else if (record->kind == KIND_ROW && !dropped->needs_none)
        add_row(dropped, record);
}
