#include "grouping.h"

#include "base/alloc.h"
#include "cli/options.h"

/* In a key, this stands before the text of each value. */
struct value_header {
    uint32_t type, size;
};

static const char *const tagger_of[FIELD_UNKNOWN + 1] = {
    [FIELD_RANGE] = "kern-attr",       [FIELD_PATH] = "kern-attr --path",
    [FIELD_OP] = "kern-attr --ops",    [FIELD_SHAPE] = "kern-attr --ops",
    [FIELD_TYPES] = "kern-attr --ops", [FIELD_STACK] = "kern-attr --ops",
    [FIELD_STEP] = "kern-steps",       [FIELD_PHASE] = "kern-steps",
    [FIELD_CLASS] = "kern-class",      [FIELD_LAYER] = "kern-layers",
};

void grouping_init(struct grouping *grouping, const struct list *names)
{
    *grouping =
        (struct grouping){alloc_zeroed(names->count, sizeof *grouping->fields), names->count};
    for (size_t i = 0; i < names->count; i++) {
        struct text name = text_of(names->items[i]);

        if (name.size == 0 || json_plain_end(name.data, text_end(name)) != text_end(name))
            options_die("--by: '%s' is not a field's name, in ASCII with no quote or backslash",
                        name.data);
        if (list_index(names, name) < i)
            options_die("--by names '%s' twice", name.data);
        grouping->fields[i] = (struct grouping_field){name.data, field_named(name),
                                                      alloc_printf("(no %s)", name.data)};
        grouping->known_fields |= FIELD_BIT(grouping->fields[i].known);
    }
    grouping->goes_by_model = !(grouping->known_fields & (TIME_FIELDS | FIELD_BIT(FIELD_UNKNOWN)));
}

/* Of type JSON_NULL if the work lacks the field. */
static struct value value_of(const struct grouping_field *field, const struct record *work,
                             struct buffer *scratch)
{
    if (field->known != FIELD_UNKNOWN)
        return record_has(work, field->known) ? work->values[field->known] : (struct value){0};

    const struct json *json = json_member(record_json(work), field->name);

    return (struct value){json_text(json, scratch), json ? json->type : JSON_NULL};
}

struct text grouping_key(struct grouping *grouping, const struct record *work)
{
    grouping->has_work = true;
    grouping->key.size = 0;
    for (size_t i = 0; i < grouping->count; i++) {
        struct grouping_field *field = &grouping->fields[i];
        struct value value = value_of(field, work, &grouping->scratch);

        if (value.type == JSON_NULL)
            value = (struct value){text_of(field->stand_in), JSON_STRING};
        else
            field->seen = true;
        if (value.type == JSON_ARRAY || value.type == JSON_OBJECT)
            value.type = JSON_STRING; /* Rows are flat. */

        struct value_header header = {value.type, (uint32_t)value.text.size};

        buffer_add_bytes(&grouping->key, &header, sizeof header);
        buffer_add(&grouping->key, value.text);
    }
    return buffer_text(&grouping->key);
}

struct value grouping_take_value(struct text *key)
{
    struct value_header header;
    const char *data = key->data + sizeof header;

    memcpy(&header, key->data, sizeof header);
    *key = text_after(*key, sizeof header + header.size);
    return (struct value){{data, header.size}, (enum json_type)header.type};
}

void grouping_end_source(struct grouping *grouping, struct writer *writer)
{
    for (size_t i = 0; i < grouping->count; i++) {
        struct grouping_field *field = &grouping->fields[i];
        const char *tagger = tagger_of[field->known];

        if (grouping->has_work && !field->seen)
            writer_warning(writer, "absent_field", "no GPU work has the field '%s' to group by%s%s",
                           field->name, tagger ? "; it comes from " : "", tagger ? tagger : "");
        field->seen = false;
    }
    grouping->has_work = false;
}
