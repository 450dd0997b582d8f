#include "stream/abbreviator.h"

#include "base/alloc.h"

enum { BYTE_LIMIT = 8 << 20 };

/* What a declaration says: the members and gaps of `base`, if any, then more gaps, then members. */
struct description {
    enum kind kind;
    uint64_t times;
    const struct event_model *base;
    size_t gaps;
    struct text members;
};

#define GAP TEXT(",\"_\":0")

static void add_members(struct buffer *out, const struct event_model *model)
{
    size_t done = 0;

    for (size_t i = 0; i < model->gaps.count; done = model->gaps.offsets[i++]) {
        buffer_add(out, (struct text){model->members.data + done, model->gaps.offsets[i] - done});
        buffer_add(out, GAP);
    }
    buffer_add(out, text_after(model->members, done));
}

static void declare(struct abbreviator *abbreviator, struct own_model model,
                    const struct description *description, struct buffer *out)
{
    abbreviator->declared[model.number] = model.serial;
    buffer_printf(out, "{\"kind\":\"_model\",\"id\":%u,\"event\":{\"kind\":\"%s\"", model.number,
                  kind_names[description->kind].data);
    for (enum field field = FIELD_TS; field < FIELD_TS + MODEL_TIMES; field++)
        if (description->times & FIELD_BIT(field))
            buffer_printf(out, ",\"%s\":0", field_names[field].data);
    if (description->base)
        add_members(out, description->base);
    for (size_t i = 0; i < description->gaps; i++)
        buffer_add(out, GAP);
    buffer_add(out, description->members);
    buffer_add(out, TEXT("}}\n"));
}

void abbreviator_declare(struct abbreviator *abbreviator, const struct event_model *model,
                         struct buffer *out)
{
    declare(abbreviator, (struct own_model){model->serial, model->number},
            &(struct description){model->kind, model->present, model}, out);
}

bool abbreviator_is_full(const struct abbreviator *abbreviator)
{
    return abbreviator->endings.count >= MODEL_LIMIT ||
           abbreviator->endings.strings.size >= BYTE_LIMIT;
}

/* A model of the input takes its own number whenever it passes, and ours then moves to another. */
static uint32_t number_of(struct abbreviator *abbreviator, uint32_t scope,
                          const struct description *description, struct buffer *out)
{
    if (abbreviator_is_full(abbreviator)) {
        intern_free(&abbreviator->endings);
        abbreviator->next_number = 0;
    }

    size_t known = abbreviator->endings.count;
    uint32_t id = intern_add_guessed(
        &abbreviator->endings, scope, description->members,
        &abbreviator->guesses.ids[scope / (MODEL_GAPS + 1) % COUNT_OF(abbreviator->guesses.ids)]);

    ALLOC_GROW(abbreviator->own, abbreviator->capacity, id + 1);

    struct own_model *own = &abbreviator->own[id];

    if (id == known) {
        *own = (struct own_model){model_new_serial()};
        return INTERN_NONE;
    }
    if (abbreviator->declared[own->number] != own->serial) {
        own->number = abbreviator->next_number++ % MODEL_LIMIT;
        declare(abbreviator, *own, description, out);
    }
    return own->number;
}

uint32_t abbreviator_number(struct abbreviator *abbreviator, enum kind kind, uint64_t times,
                            struct text members, struct buffer *out)
{
    return number_of(abbreviator, (uint32_t)times << 8 | kind,
                     &(struct description){kind, times, .members = members}, out);
}

uint32_t abbreviator_number_tagged(struct abbreviator *abbreviator, const struct record *event,
                                   struct text tags, struct buffer *out)
{
    const struct event_model *base = event->model;

    if (event->own_members > MODEL_GAPS || event->own_members < base->gaps.count)
        return INTERN_NONE;
    return number_of(abbreviator, base->serial * (MODEL_GAPS + 1) + event->own_members,
                     &(struct description){base->kind, base->present, base,
                                           event->own_members - base->gaps.count, tags},
                     out);
}

void abbreviator_free(struct abbreviator *abbreviator)
{
    intern_free(&abbreviator->endings);
    free(abbreviator->own);
}
