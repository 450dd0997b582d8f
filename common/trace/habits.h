/*
 * What a trace's writer puts between two values: a comma, white space, a key and a colon. That is
 * most of a trace, and the same few stretches come in the same order again and again. So each is
 * lexed once and remembered, with those that have followed it. From then on a comparison both
 * checks it and tells its key.
 */
#ifndef TRACE_HABITS_H
#define TRACE_HABITS_H

#include "base/text.h"
#include "base/wide.h"

enum { HABIT_SIZE = 3 * WIDE_SIZE, HABIT_WAYS = 4, HABIT_COUNT = 256 };

struct habit {
    wide bytes[HABIT_SIZE / WIDE_SIZE], masks[HABIT_SIZE / WIDE_SIZE];
    struct habit *next[HABIT_WAYS]; /* the latest first */
    uint8_t size, meaning;
};

/*
 * For one kind of object. All zero to begin with, and it must not move. A habit may be overwritten
 * by another, but only by one that is sound in the same place, so a stale link is only a bad guess.
 */
struct habits {
    struct habit opening; /* stands for the opening brace */
    struct habit unknown; /* stands for whatever could not be learned */
    struct habit first[HABIT_COUNT / 8], later[HABIT_COUNT];
};

static inline bool habit_holds(const struct habit *habit, const char *at)
{
    wide differences = {0};

#pragma GCC unroll 3
    for (size_t i = 0; i < HABIT_SIZE / WIDE_SIZE; i++)
        differences |= (wide_load(at + i * WIDE_SIZE) ^ habit->bytes[i]) & habit->masks[i];
    return !wide_any(differences);
}

/* The habit that has followed `last` and stands at `at`, or NULL. HABIT_SIZE bytes are read. */
static inline struct habit *habit_follow(struct habit *last, const char *at)
{
    if (last->next[0] && habit_holds(last->next[0], at))
        return last->next[0];
    for (size_t way = 1; way < HABIT_WAYS && last->next[way]; way++) {
        struct habit *habit = last->next[way];

        if (habit_holds(habit, at)) {
            last->next[way] = last->next[0];
            last->next[0] = habit;
            return habit;
        }
    }
    return NULL;
}

/* Remembers that `seen`, which is sound, followed `last`. Returns what is last from now on. */
struct habit *habits_learn(struct habits *habits, struct habit *last, struct text seen,
                           uint8_t meaning);

#endif
