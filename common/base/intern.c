#include "base/intern.h"

#include "base/alloc.h"
#include "base/error.h"
#include "base/word.h"

struct intern_slot {
    uint32_t hash;
    uint32_t occupant; /* its id plus one; 0 is vacant */
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static uint64_t half_load(const char *at)
{
    uint32_t half;

    memcpy(&half, at, sizeof half);
    return half;
}

/* Two chains of multiplications run side by side. The last words may overlap earlier ones. */
static ALWAYS_INLINE uint32_t hash_of(uint32_t scope, struct text text)
{
    uint64_t even = (uint64_t)scope << 32 | (uint32_t)text.size, odd = 0;
    const unsigned char *bytes = (const unsigned char *)text.data;

    if (text.size >= 8) {
        size_t at = 0;

        for (; at + 16 < text.size; at += 16) {
            even = mix(even, word_load(text.data + at));
            odd = mix(odd, word_load(text.data + at + 8));
        }
        even = mix(mix(even, 0), word_load(text.data + size_min(at, text.size - 8)));
        odd = mix(odd, word_load(text_end(text) - 8));
    } else if (text.size >= 4) {
        odd = mix(0, half_load(text.data) << 32 | half_load(text_end(text) - 4));
    } else if (text.size > 0) {
        odd = mix(0, (uint64_t)(bytes[0] << 16 | bytes[text.size / 2] << 8 | bytes[text.size - 1]));
    }
    return (uint32_t)(mix(even, odd << 1 | odd >> 63) >> 32);
}

uint32_t intern_hash(uint32_t scope, struct text text)
{
    return hash_of(scope, text);
}

/* The slot that holds the string, or the vacant one where it belongs. */
static ALWAYS_INLINE struct intern_slot *probe(const struct intern *set, uint32_t hash,
                                               uint32_t scope, struct text text)
{
    for (size_t i = hash;; i++) {
        struct intern_slot *slot = &set->slots[i & (set->slot_count - 1)];

        if (!slot->occupant ||
            (slot->hash == hash && intern_scope(set, slot->occupant - 1) == scope &&
             text_equal(intern_text(set, slot->occupant - 1), text)))
            return slot;
    }
}

static void double_slots(struct intern *set)
{
    size_t count = set->slot_count ? 2 * set->slot_count : 16;
    struct intern_slot *slots = alloc_zeroed(count, sizeof *slots);

    for (size_t i = 0; i < set->slot_count; i++) {
        size_t at = set->slots[i].hash & (count - 1);

        if (!set->slots[i].occupant)
            continue;
        while (slots[at].occupant)
            at = (at + 1) & (count - 1);
        slots[at] = set->slots[i];
    }
    free(set->slots);
    set->slots = slots;
    set->slot_count = count;
}

uint32_t intern_add(struct intern *set, uint32_t scope, struct text text)
{
    if (2 * set->count >= set->slot_count)
        double_slots(set);

    uint32_t hash = hash_of(scope, text);
    struct intern_slot *slot = probe(set, hash, scope, text);

    if (!slot->occupant) {
        if (set->count >= INT32_MAX || text.size > UINT32_MAX)
            die("more than 2^31 distinct names, or one of more than 4 GiB");
        ALLOC_GROW(set->entries, set->capacity, set->count + 1);
        set->entries[set->count++] =
            (struct intern_entry){arena_copy(&set->strings, text).data, (uint32_t)text.size, scope};
        *slot = (struct intern_slot){hash, (uint32_t)set->count};
    }
    return slot->occupant - 1;
}

uint32_t intern_find(const struct intern *set, uint32_t scope, struct text text)
{
    return set->count ? probe(set, hash_of(scope, text), scope, text)->occupant - 1 : INTERN_NONE;
}

void intern_free(struct intern *set)
{
    free(set->entries);
    free(set->slots);
    arena_free(&set->strings);
    *set = (struct intern){0};
}

void intern_forget_if_full(struct intern *set, size_t most_strings, size_t most_bytes)
{
    if (set->count >= most_strings || set->strings.size >= most_bytes)
        intern_free(set);
}
