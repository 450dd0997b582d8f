#include "decode/range_labels.h"

#include "decode/range_names.h"
#include "json/escape.h"

enum { PART_LIMIT = 1 << 16, BYTE_LIMIT = 4 << 20 };

static void add_members(struct buffer *out, struct range_name label)
{
    buffer_add(out, TEXT(",\"name\":"));
    json_add_string(out, label.name);
    if (label.shape.size) {
        buffer_add(out, TEXT(",\"shape\":"));
        json_add_string(out, label.shape);
    }
}

/* A payload begins with the label's number, or else with INTERN_NONE and its members. */
void range_labels_add(struct range_labels *labels, struct text raw, struct buffer *payload)
{
    struct intern *parts = &labels->parts;
    struct range_name clean = range_name_clean(raw, &labels->scratch);
    struct range_name label = {labels->keeps_raw_names ? raw : clean.name,
                               labels->keeps_shapes ? clean.shape : TEXT("")};
    bool has_room = parts->count < PART_LIMIT && parts->strings.size < BYTE_LIMIT;
    uint32_t number = has_room ? intern_add(parts, INTERN_NONE, label.name) : INTERN_NONE;

    labels->has_shapes |= label.shape.size > 0;
    if (has_room && label.shape.size)
        number = intern_add(parts, number, label.shape);
    buffer_add_bytes(payload, &number, sizeof number);
    if (!has_room)
        add_members(payload, label);
}

void range_labels_describe(const struct range_labels *labels, struct text payload,
                           struct buffer *out)
{
    uint32_t number;

    memcpy(&number, payload.data, sizeof number);
    if (number != INTERN_NONE) {
        uint32_t name = intern_scope(&labels->parts, number);
        struct text text = intern_text(&labels->parts, number);

        add_members(out, name == INTERN_NONE
                             ? (struct range_name){text, TEXT("")}
                             : (struct range_name){intern_text(&labels->parts, name), text});
    }
    buffer_add(out, text_after(payload, sizeof number));
}

void range_labels_free(struct range_labels *labels)
{
    intern_free(&labels->parts);
    buffer_free(&labels->scratch);
}
