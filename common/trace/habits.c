#include "trace/habits.h"

static struct habit *place_of(struct habits *habits, bool is_first, struct text seen)
{
    size_t hash = 0;

    for (size_t i = 0; i < seen.size; i++)
        hash = 31 * hash + (unsigned char)seen.data[i];
    return is_first ? &habits->first[hash % COUNT_OF(habits->first)]
                    : &habits->later[hash % COUNT_OF(habits->later)];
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
