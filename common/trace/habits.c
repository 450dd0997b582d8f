#include "trace/habits.h"

enum { PROBES = 4 };

/* The habit's own place, a free one, or failing those another's. */
static struct habit *place_of(struct habits *habits, bool is_first, struct text seen)
{
    struct habit *places = is_first ? habits->first : habits->later;
    size_t count = is_first ? COUNT_OF(habits->first) : COUNT_OF(habits->later), hash = 0;

    for (size_t i = 0; i < seen.size; i++)
        hash = 31 * hash + (unsigned char)seen.data[i];
    for (size_t probe = 0; probe < PROBES; probe++) {
        struct habit *place = &places[(hash + probe) % count];

        if (!place->size || text_equal((struct text){(char *)place->bytes, place->size}, seen))
            return place;
    }
    return &places[hash % count];
}

struct habit *habits_learn(struct habits *habits, struct habit *last, struct text seen,
                           uint8_t meaning)
{
    if (seen.size > HABIT_SIZE)
        return &habits->unknown;

    struct habit *habit = place_of(habits, last == &habits->opening, seen);

    memset(habit->masks, 0, sizeof habit->masks);
    memset(habit->masks, 0xff, seen.size);
    memcpy(habit->bytes, seen.data, seen.size);
    habit->size = (uint8_t)seen.size;
    habit->meaning = meaning;
    for (size_t way = HABIT_WAYS - 1; way > 0; way--)
        last->next[way] = last->next[way - 1];
    last->next[0] = habit;
    return habit;
}
