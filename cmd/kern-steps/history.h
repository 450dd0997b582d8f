/*
 * What one process did, in the form that the search for iterations needs. Its kernels are numbered
 * from 0 in launch order. The position of any other event is the number of the next kernel.
 */
#ifndef HISTORY_H
#define HISTORY_H

#include "base/intmap.h"
#include "io/bare_spool.h"
#include "rules.h"

enum event_type { EVENT_KERNEL, EVENT_COPY, EVENT_WAIT, EVENT_RANGE };

/* Pauses are kept on a logarithmic scale, so that one stall does not decide their mean. */
enum { LEVELS_PER_DOUBLING = 4 };

/* A pause is unusually long from 16 times the mean. */
enum { LONG_PAUSE = 4 * LEVELS_PER_DOUBLING };

/* Events that are alike share a symbol. These two always exist. */
enum {
    SYMBOL_EXCESS, /* stands for all that came after the table was full */
    SYMBOL_PAUSE,  /* a launch after an unusually long pause */
};

struct event {
    int64_t ts_ns, end_ns; /* on the host */
    uint32_t hash;         /* of its name and device */
    uint32_t position;
    uint16_t symbol;
    uint8_t type, hint, device, name_size; /* only ranges have names */
    bool is_unlaunched;
};

/*
 * In the spool an event is one word: its duration, its delay since the event before, and its
 * symbol. If the times do not fit, or it differs in more from the last event of its symbol, the
 * duration is WHOLE, and the event follows with its name.
 */
enum { DELAY_SHIFT = 16, DUR_SHIFT = 40, WHOLE = (1 << 24) - 1 };

struct symbol {
    enum event_type type;
    enum hint hint;
    bool has_occurred;
    struct event latest; /* as events are added, and again as they are replayed */
    struct buffer name;  /* of that */
};

struct history {
    struct bare_spool events;
    int64_t clock_ns;  /* the start of the latest event that was added or replayed */
    uint32_t position; /* of the replay */
    struct symbol *symbols;
    size_t symbol_count, symbol_capacity;
    struct intmap symbol_ids;
    struct model_memo known_symbols;

    int64_t start_ns;  /* of the recording; for the caller to set */
    uint32_t count;    /* of kernels */
    uint16_t *kernels; /* the symbol of each */
    uint16_t *pairs;   /* the symbol of each together with the one before on its device */
    uint8_t *pauses;   /* since the kernel before; 0 if one call launched both */
    size_t kernel_capacity, pair_capacity, pause_capacity;
    int64_t pause_sum, pause_count, latest_ns;
    uint16_t latest_on_device[UINT8_MAX + 1];
};

void history_init(struct history *history, size_t memory);

/* Its position and symbol are filled in for the replay. `origin` is its record, or NULL. */
void history_add(struct history *history, const struct event *event, const char *name,
                 const struct record *origin);

/* As if the events that have no launch had never been added. */
void history_drop_unlaunched(struct history *history, size_t memory);

void history_rewind(struct history *history);

/* For history_next(). */
struct event *history_read_whole(struct history *history);

/* The next event since history_rewind(), valid until the call after; or NULL. */
static inline const struct event *history_next(struct history *history)
{
    const uint64_t *brief = bare_spool_peek(&history->events);

    if (!brief)
        return NULL;

    struct event *event = &history->symbols[(uint16_t)*brief].latest;
    int64_t delay_ns = (int64_t)(*brief >> DELAY_SHIFT & WHOLE),
            dur_ns = (int64_t)(*brief >> DUR_SHIFT);

    bare_spool_skip(&history->events, sizeof *brief);
    if (dur_ns == WHOLE) {
        event = history_read_whole(history);
    } else {
        event->ts_ns = history->clock_ns + delay_ns;
        event->end_ns = event->ts_ns + dur_ns;
    }
    history->clock_ns = event->ts_ns;
    event->position = history->position;
    history->position += event->type == EVENT_KERNEL;
    return event;
}

/* Of the event that was replayed last. */
static inline struct text history_name(const struct history *history, const struct event *event)
{
    return buffer_text(&history->symbols[event->symbol].name);
}

/* The symbols that occur with an event, of which there are at most three. Returns how many. */
static inline size_t history_symbols(const struct history *history, const struct event *event,
                                     uint16_t *symbols)
{
    int pause = history->pauses[event->position];

    symbols[0] = event->symbol;
    if (event->type != EVENT_KERNEL)
        return 1;
    /* No iteration begins inside the replay of a graph. */
    if (pause == 0 && event->position > 0)
        return 0;
    symbols[1] = history->pairs[event->position];
    symbols[2] = SYMBOL_PAUSE;
    return (pause - LONG_PAUSE) * history->pause_count > history->pause_sum ? 3 : 2;
}

void history_free(struct history *history);

#endif
