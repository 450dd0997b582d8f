#include "devices.h"

#include "base/alloc.h"
#include "base/intmap.h"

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
    bool shared = false;

    for (uint32_t i = 0, shown = 0; i < devices->numbers.count && !shared; i++)
        if (is_shown(devices, i))
            shared = intern_add(&distinct, 0, devices_number(devices, i)) < shown++;
    intern_free(&distinct);
    return shared;
}

void devices_name(struct devices *devices, struct lanes *lanes)
{
    struct buffer name = {0}, id = {0};

    choose_fallbacks(devices);

    bool needs_ranks = share_a_number(devices);

    for (uint32_t i = 0; i < devices->numbers.count; i++) {
        uint32_t rank = intern_scope(&devices->numbers, i);

        if (!is_shown(devices, i))
            continue;
        name.size = id.size = 0;
        if (needs_ranks && rank != NO_RANK) {
            buffer_add(&name, intern_text(&lanes->pids, rank));
            buffer_add_char(&name, '/');
        }
        buffer_add(&name, devices_number(devices, i));
        lanes_format_id(&id, buffer_text(&name));
        devices->items[i].id = arena_copy(&lanes->text, buffer_text(&id));
    }
    buffer_free(&name);
    buffer_free(&id);
}

void devices_free(struct devices *devices)
{
    intern_free(&devices->numbers);
    free(devices->items);
}
