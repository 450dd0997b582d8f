#include "stream/models.h"

#include <stdatomic.h>

#include "base/alloc.h"
#include "io/read_ahead.h"

uint32_t model_new_serial(void)
{
    static atomic_uint_least32_t count;

    return ++count;
}

static struct text copy_to(char **room, struct text text)
{
    struct text copy = {memcpy(*room, text.data, text.size), text.size};

    *room += text.size;
    return copy;
}

struct event_model *model_new(const struct record *event, struct text members)
{
    /* No value is longer than it is in the text. Texts may be read a little beyond their ends. */
    struct event_model *model = alloc_zeroed(1, sizeof *model + 2 * members.size + INPUT_PADDING);
    char *room = model->text;

    model->serial = model_new_serial();
    model->kind = event->kind;
    model->present = event->present;
    model->written = event->written;
    model->members = copy_to(&room, members);
    model->values[FIELD_KIND] = (struct value){kind_names[event->kind], JSON_STRING};
    for (enum field field = FIELD_TS; field < FIELD_UNKNOWN; field++) {
        struct value *value = &model->values[field];

        if (!record_has(event, field))
            continue;
        *value = event->values[field];
        value->text = FIELD_BIT(field) & TIME_FIELDS ? TEXT("") : copy_to(&room, value->text);
    }
    return model;
}

/* Removes an item of the list from the front, and returns it. The comma or bracket stays. */
static struct text take_item(struct text *rest)
{
    size_t size = 0;

    while (size < rest->size && rest->data[size] != ',' && rest->data[size] != ']')
        size++;

    struct text item = {rest->data, size};

    *rest = text_after(*rest, size);
    return item;
}

/* Moves the first of the members, if there is a sound one, to `out`. */
static void move_member(struct text *members, struct buffer *out)
{
    const char *end = text_end(*members);
    const char *colon =
        text_starts(*members, TEXT(",")) ? json_skip_value(text_after(*members, 1)) : NULL;
    const char *after = colon && colon < end ? json_skip_value(text_between(colon + 1, end)) : NULL;

    if (after) {
        buffer_add(out, text_between(members->data, after));
        *members = text_between(after, end);
    }
}

bool model_expand(const struct event_model *model, struct text line, struct buffer *out)
{
    take_item(&line);
    buffer_add(out, TEXT("{\"kind\":\""));
    buffer_add(out, kind_names[model->kind]);
    buffer_add_char(out, '"');
    for (enum field field = FIELD_TS; field < FIELD_TS + MODEL_TIMES; field++) {
        if (!(model->present & FIELD_BIT(field)))
            continue;
        if (!text_take(&line, TEXT(",")))
            return false;
        buffer_add(out, TEXT(",\""));
        buffer_add(out, field_names[field]);
        buffer_add(out, TEXT("\":"));
        buffer_add(out, take_item(&line));
    }
    if (!text_take(&line, TEXT("]")))
        return false;

    size_t done = 0;

    for (size_t i = 0; i < model->gaps.count; done = model->gaps.offsets[i++]) {
        buffer_add(out, (struct text){model->members.data + done, model->gaps.offsets[i] - done});
        move_member(&line, out);
    }
    buffer_add(out, text_after(model->members, done));
    buffer_add(out, line);
    return true;
}
