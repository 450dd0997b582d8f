#include "base/intmap.h"

#include "base/alloc.h"

struct intmap_slot {
    uint64_t key;
    int64_t value;
    bool occupied;
};

static size_t home_of(const struct intmap *map, uint64_t key)
{
    uint64_t hash = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15);

    return (size_t)(hash >> 32) & (map->slot_count - 1);
}

/* The slot that holds the key, or the vacant one where it belongs. */
static struct intmap_slot *probe(const struct intmap *map, uint64_t key)
{
    size_t at = home_of(map, key);

    while (map->slots[at].occupied && map->slots[at].key != key)
        at = (at + 1) & (map->slot_count - 1);
    return &map->slots[at];
}

static void double_slots(struct intmap *map)
{
    struct intmap old = *map;

    map->slot_count = old.slot_count ? 2 * old.slot_count : 64;
    map->slots = alloc_zeroed(map->slot_count, sizeof *map->slots);
    for (size_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].occupied)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

int64_t *intmap_add(struct intmap *map, uint64_t key)
{
    if (2 * map->count >= map->slot_count)
        double_slots(map);

    struct intmap_slot *slot = probe(map, key);

    if (!slot->occupied) {
        *slot = (struct intmap_slot){.key = key, .occupied = true};
        map->count++;
    }
    return &slot->value;
}

int64_t *intmap_find(const struct intmap *map, uint64_t key)
{
    struct intmap_slot *slot = map->count ? probe(map, key) : NULL;

    return slot && slot->occupied ? &slot->value : NULL;
}

void intmap_remove(struct intmap *map, uint64_t key)
{
    struct intmap_slot *slot = map->count ? probe(map, key) : NULL;

    if (!slot || !slot->occupied)
        return;

    size_t mask = map->slot_count - 1, hole = (size_t)(slot - map->slots);

    /* Pull back each later entry whose probe would otherwise stop at the hole. */
    for (size_t at = (hole + 1) & mask; map->slots[at].occupied; at = (at + 1) & mask) {
        if (((at - home_of(map, map->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            map->slots[hole] = map->slots[at];
            hole = at;
        }
    }
    map->slots[hole].occupied = false;
    map->count--;
}

void intmap_free(struct intmap *map)
{
    free(map->slots);
    *map = (struct intmap){0};
}
