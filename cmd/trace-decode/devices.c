#include "devices.h"

#include "base/alloc.h"
#include "base/intmap.h"
#include "trace/lanes.h"

uint32_t devices_add(struct devices *devices, uint32_t rank, struct text number)
{
    uint32_t device = intern_add(&devices->numbers, rank, number);

    ALLOC_GROW(devices->items, devices->capacity, device + 1);
    return device;
}

static bool is_shown(const struct devices *devices, uint32_t device)
{
    const struct device *item = &devices->items[device];

    return (item->has_work || (item->has_host_copies && item->fallback == device)) &&
           devices_number(devices, device).size > 0;
}

/* A device with nothing but copies to the host is a CPU, if its rank has another with work. */
static void choose_fallbacks(struct devices *devices)
{
    struct intmap first_of_rank = {0};

    for (uint32_t i = (uint32_t)devices->numbers.count; i-- > 0;)
        if (devices->items[i].has_work)
            *intmap_add(&first_of_rank, intern_scope(&devices->numbers, i)) = i;
    for (uint32_t i = 0; i < devices->numbers.count; i++) {
        const int64_t *first = intmap_find(&first_of_rank, intern_scope(&devices->numbers, i));

        devices->items[i].fallback = first && !devices->items[i].has_work ? (uint32_t)*first : i;
    }
    intmap_free(&first_of_rank);
}

static bool share_a_number(const struct devices *devices)
{
    struct intern distinct = {0};
    size_t count = 0;

    for (uint32_t i = 0; i < devices->numbers.count; i++) {
        if (is_shown(devices, i)) {
            intern_add(&distinct, 0, devices_number(devices, i));
            count++;
        }
    }

    bool shared = distinct.count < count;

    intern_free(&distinct);
    return shared;
}

void devices_name(struct devices *devices, const struct intern *pids)
{
    const struct text key = TEXT(",\"device\":");
    struct buffer name = {0}, member = {0};

    choose_fallbacks(devices);

    bool needs_ranks = share_a_number(devices);

    for (uint32_t i = 0; i < devices->numbers.count; i++) {
        struct device *device = &devices->items[i];
        uint32_t rank = intern_scope(&devices->numbers, i);

        device->member = TEXT("");
        if (!is_shown(devices, i))
            continue;
        name.size = member.size = 0;
        if (needs_ranks && rank != NO_RANK) {
            buffer_add(&name, intern_text(pids, rank));
            buffer_add_char(&name, '/');
        }
        buffer_add(&name, devices_number(devices, i));
        buffer_add(&member, key);
        lanes_format_id(&member, buffer_text(&name));
        device->member = arena_copy(&devices->text, buffer_text(&member));
        device->id = text_after(device->member, key.size);
    }
    buffer_free(&name);
    buffer_free(&member);
}

uint32_t devices_of_host_copy(const struct devices *devices, uint32_t device, uint32_t latest,
                              bool may_be_right)
{
    if (may_be_right && devices->items[device].has_work)
        return device;
    return latest != NO_DEVICE ? latest : devices->items[device].fallback;
}

void devices_free(struct devices *devices)
{
    intern_free(&devices->numbers);
    arena_free(&devices->text);
    free(devices->items);
}
