#include "history.h"

#include "base/alloc.h"

#include <math.h>

/* In the key of a symbol, where others have the type of their event. */
enum { PAIR = EVENT_RANGE + 1 };

void history_init(struct history *history, size_t memory)
{
    *history = (struct history){.symbol_count = SYMBOL_PAUSE + 1};
    ALLOC_GROW(history->pauses, history->pause_capacity, 1);
    ALLOC_GROW(history->symbols, history->symbol_capacity, history->symbol_count);
    bare_spool_init(&history->events, memory / 4);
}

/* Kernels may fill the table. Ranges and pairs, which can be countless, must leave them room. */
static uint16_t find_symbol(struct history *history, uint64_t type, uint32_t hash, enum hint hint)
{
    uint64_t key = type << 32 | hash;
    const int64_t *known = intmap_find(&history->symbol_ids, key);

    if (known)
        return (uint16_t)*known;
    if (history->symbol_count > (type < EVENT_RANGE ? UINT16_MAX : UINT16_MAX / 2))
        return SYMBOL_EXCESS;
    ALLOC_GROW(history->symbols, history->symbol_capacity, history->symbol_count + 1);
    history->symbols[history->symbol_count] = (struct symbol){(enum event_type)type, hint};
    *intmap_add(&history->symbol_ids, key) = (int64_t)history->symbol_count;
    return (uint16_t)history->symbol_count++;
}

static void add_kernel(struct history *history, const struct event *kernel, uint16_t symbol)
{
    uint16_t *before = &history->latest_on_device[kernel->device];
    int64_t pause_ns = kernel->ts_ns - history->latest_ns;

    ALLOC_GROW(history->kernels, history->kernel_capacity, history->count + 1);
    ALLOC_GROW(history->pairs, history->pair_capacity, history->count + 1);
    ALLOC_GROW(history->pauses, history->pause_capacity, history->count + 2);
    history->pairs[history->count] =
        find_symbol(history, PAIR, (uint32_t)*before << 16 | symbol, HINT_NONE);
    *before = history->kernels[history->count] = symbol;
    if (history->count > 0 && pause_ns > 0) {
        history->pauses[history->count] =
            (uint8_t)(LEVELS_PER_DOUBLING * log2f((float)pause_ns + 1));
        history->pause_sum += history->pauses[history->count];
        history->pause_count++;
    }
    history->latest_ns = kernel->ts_ns;
    history->count++;
}

static bool is_like_latest(const struct symbol *symbol, const struct event *event, const char *name)
{
    const struct event *latest = &symbol->latest;

    return symbol->has_occurred && latest->hash == event->hash && latest->type == event->type &&
           latest->hint == event->hint && latest->device == event->device &&
           latest->is_unlaunched == event->is_unlaunched &&
           text_equal(buffer_text(&symbol->name), (struct text){name, event->name_size});
}

static struct event *make_latest(struct symbol *symbol, const struct event *event, const char *name)
{
    symbol->has_occurred = true;
    symbol->latest = *event;
    symbol->name.size = 0;
    buffer_add_bytes(&symbol->name, name, event->name_size);
    return &symbol->latest;
}

static size_t whole_size(const struct event *event)
{
    return sizeof *event + ((event->name_size + 7U) & ~7U);
}

static void add_whole(struct history *history, uint16_t symbol, const struct event *event,
                      const char *name)
{
    uint64_t *brief = bare_spool_add(&history->events, sizeof *brief + whole_size(event));
    struct event *latest = make_latest(&history->symbols[symbol], event, name);
    struct event *copy = (void *)(brief + 1);

    latest->symbol = symbol;
    *brief = (uint64_t)WHOLE << DUR_SHIFT;
    *copy = *latest;
    memcpy(copy + 1, name, event->name_size);
}

struct event *history_read_whole(struct history *history)
{
    const struct event *event = bare_spool_peek(&history->events);

    bare_spool_skip(&history->events, whole_size(event));
    return make_latest(&history->symbols[event->symbol], event, (const char *)(event + 1));
}

static uint16_t symbol_of(struct history *history, const struct event *event,
                          const struct record *origin)
{
    uint32_t unknown = MEMO_NONE;
    uint32_t *symbol = origin ? model_memo_find(&history->known_symbols, origin,
                                                FIELD_BIT(FIELD_NAME) | FIELD_BIT(FIELD_DEVICE))
                              : &unknown;

    if (*symbol == MEMO_NONE)
        *symbol = find_symbol(history, event->type, event->hash, event->hint);
    return (uint16_t)*symbol;
}

void history_add(struct history *history, const struct event *event, const char *name,
                 const struct record *origin)
{
    uint16_t symbol = symbol_of(history, event, origin);
    uint64_t delay_ns = (uint64_t)(event->ts_ns - history->clock_ns);
    uint64_t dur_ns = (uint64_t)(event->end_ns - event->ts_ns);

    if (delay_ns < WHOLE && dur_ns < WHOLE &&
        is_like_latest(&history->symbols[symbol], event, name))
        *(uint64_t *)bare_spool_add(&history->events, sizeof(uint64_t)) =
            dur_ns << DUR_SHIFT | delay_ns << DELAY_SHIFT | symbol;
    else
        add_whole(history, symbol, event, name);
    history->clock_ns = event->ts_ns;
    if (event->type == EVENT_KERNEL)
        add_kernel(history, event, symbol);
}

void history_rewind(struct history *history)
{
    bare_spool_rewind(&history->events);
    history->position = 0;
}

void history_drop_unlaunched(struct history *history, size_t memory)
{
    struct history old = *history;

    history_init(history, memory);
    history_rewind(&old);
    for (const struct event *event; (event = history_next(&old));)
        if (!event->is_unlaunched)
            history_add(history, event, history_name(&old, event).data, NULL);
    history_free(&old);
}

void history_free(struct history *history)
{
    bare_spool_free(&history->events);
    for (size_t i = 0; i < history->symbol_count; i++)
        buffer_free(&history->symbols[i].name);
    free(history->symbols);
    intmap_free(&history->symbol_ids);
    free(history->kernels);
    free(history->pairs);
    free(history->pauses);
}
