/* Writes a JSON document, minding its commas and indentation. `key` is NULL outside an object. */
#ifndef EMIT_H
#define EMIT_H

#include "io/output.h"
#include "json/json.h"

struct emitter {
    struct output output;
    bool pretty;
    int depth;
    bool has_items; /* the innermost open container */
};

/* Begins a value, and returns the buffer to which the caller adds it. */
struct buffer *emit_key(struct emitter *json, const char *key);

void emit_open(struct emitter *json, const char *key, char bracket);
void emit_close(struct emitter *json, char bracket);

/* These write null for NULL. */
void emit_string(struct emitter *json, const char *key, const char *value);
void emit_copy(struct emitter *json, const char *key, const struct json *value);

void emit_text(struct emitter *json, const char *key, struct text value);
void emit_int(struct emitter *json, const char *key, int64_t value);
void emit_bool(struct emitter *json, const char *key, bool value);

/* Copies the members of a record, other than its kind and perhaps one more. */
void emit_members(struct emitter *json, const struct json *record, const char *except);

#endif
