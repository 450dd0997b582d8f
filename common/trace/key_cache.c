#include "trace/key_cache.h"

enum { PROBES = 4 };

/* The slot that holds this text, or a free slot, or else one to overwrite. */
static struct cached_key *place_of(struct key_cache *cache, bool is_first, struct text seen)
{
    struct cached_key *places = is_first ? cache->first : cache->later;
    size_t count = is_first ? COUNT_OF(cache->first) : COUNT_OF(cache->later), hash = 0;

    for (size_t i = 0; i < seen.size; i++)
        hash = 31 * hash + (unsigned char)seen.data[i];
    for (size_t probe = 0; probe < PROBES; probe++) {
        struct cached_key *place = &places[(hash + probe) % count];

        if (!place->size || text_equal((struct text){(char *)place->bytes, place->size}, seen))
            return place;
    }
    return &places[hash % count];
}

struct cached_key *key_cache_add(struct key_cache *cache, struct cached_key *last, struct text seen,
                                 uint8_t meaning)
{
    if (seen.size > CACHED_KEY_SIZE)
        return &cache->unknown;

    struct cached_key *entry = place_of(cache, last == &cache->opening, seen);

    memset(entry->masks, 0, sizeof entry->masks);
    memset(entry->masks, 0xff, seen.size);
    memcpy(entry->bytes, seen.data, seen.size);
    entry->size = (uint8_t)seen.size;
    entry->meaning = meaning;
    for (size_t way = KEY_CACHE_WAYS - 1; way > 0; way--)
        last->next[way] = last->next[way - 1];
    last->next[0] = entry;
    return entry;
}
