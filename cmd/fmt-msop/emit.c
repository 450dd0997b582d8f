#include "emit.h"

#include "json/escape.h"

static void break_line(struct emitter *json)
{
    if (json->pretty)
        buffer_printf(&json->output.buffer, "\n%*s", 2 * json->depth, "");
}

struct buffer *emit_key(struct emitter *json, const char *key)
{
    struct buffer *out = &json->output.buffer;

    output_drain(&json->output);
    if (json->has_items)
        buffer_add_char(out, ',');
    if (json->depth > 0)
        break_line(json);
    if (key) {
        json_add_string(out, text_of(key));
        buffer_add_string(out, json->pretty ? ": " : ":");
    }
    json->has_items = true;
    return out;
}

void emit_open(struct emitter *json, const char *key, char bracket)
{
    buffer_add_char(emit_key(json, key), bracket);
    json->depth++;
    json->has_items = false;
}

void emit_close(struct emitter *json, char bracket)
{
    json->depth--;
    if (json->has_items)
        break_line(json);
    buffer_add_char(&json->output.buffer, bracket);
    if (json->depth == 0)
        buffer_add_char(&json->output.buffer, '\n');
    json->has_items = true;
}

void emit_string(struct emitter *json, const char *key, const char *value)
{
    if (value)
        emit_text(json, key, text_of(value));
    else
        emit_copy(json, key, NULL);
}

void emit_copy(struct emitter *json, const char *key, const struct json *value)
{
    buffer_add(emit_key(json, key), value ? value->raw : TEXT("null"));
}

void emit_text(struct emitter *json, const char *key, struct text value)
{
    json_add_string(emit_key(json, key), value);
}

void emit_int(struct emitter *json, const char *key, int64_t value)
{
    json_add_int(emit_key(json, key), value);
}

void emit_bool(struct emitter *json, const char *key, bool value)
{
    buffer_add_string(emit_key(json, key), value ? "true" : "false");
}

void emit_members(struct emitter *json, const struct json *record, const char *except)
{
    JSON_EACH_KEY (key, record) {
        if (json_string_is(key, "kind") || (except && json_string_is(key, except)))
            continue;

        struct buffer *out = emit_key(json, NULL);

        buffer_add(out, key->raw);
        buffer_add_string(out, json->pretty ? ": " : ":");
        buffer_add(out, json_value_of(key)->raw);
    }
}
