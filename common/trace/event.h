/* One event of a Chrome-format trace, with the members and arguments that decoders use. */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include "trace/key_cache.h"
#include "trace/lexer.h"

/* The event's own members, and from ARG_CORRELATION on those of its "args". */
#define EACH_TRACE_KEY(X)                                                                          \
    X(KEY_PHASE, "ph")                                                                             \
    X(KEY_CATEGORY, "cat")                                                                         \
    X(KEY_NAME, "name")                                                                            \
    X(KEY_PID, "pid")                                                                              \
    X(KEY_TID, "tid")                                                                              \
    X(KEY_TS, "ts")                                                                                \
    X(KEY_DUR, "dur")                                                                              \
    X(KEY_ID, "id")                                                                                \
    X(KEY_ID2, "id2")                                                                              \
    X(KEY_ARGS, "args")                                                                            \
    X(ARG_CORRELATION, "correlation")                                                              \
    X(ARG_DEVICE, "device")                                                                        \
    X(ARG_STREAM, "stream")                                                                        \
    X(ARG_BYTES, "bytes")                                                                          \
    X(ARG_GRID, "grid")                                                                            \
    X(ARG_BLOCK, "block")                                                                          \
    X(ARG_NAME, "name")                                                                            \
    X(ARG_SHAPE, "Input Dims")                                                                     \
    X(ARG_OLD_SHAPE, "Input dims")                                                                 \
    X(ARG_TYPES, "Input type")                                                                     \
    X(ARG_STRIDES, "Input Strides")                                                                \
    X(ARG_VALUES, "Concrete Inputs")                                                               \
    X(ARG_CALL_STACK, "Call stack")                                                                \
    X(ARG_COLLECTIVE, "Collective name")                                                           \
    X(ARG_MEMORY_TYPE, "Device Type")                                                              \
    X(ARG_MEMORY_DEVICE, "Device Id")                                                              \
    X(ARG_MEMORY_BYTES, "Bytes")                                                                   \
    X(ARG_MEMORY_ADDRESS, "Addr")                                                                  \
    X(ARG_ALLOCATED, "Total Allocated")                                                            \
    X(ARG_RESERVED, "Total Reserved")                                                              \
    X(ARG_TASK_TYPE, "Task Type")                                                                  \
    X(ARG_ALGORITHM, "alg_type")                                                                   \
    X(ARG_SORT_INDEX, "sort_index")                                                                \
    X(ARG_ADDRESS, "pc_addr")                                                                      \
    X(ARG_DETAIL, "detail")                                                                        \
    X(ARG_CODE, "code")                                                                            \
    X(ARG_BLOCK_ID, "block_id")

#define AS_TRACE_KEY(symbol, name) symbol,
enum trace_key { EACH_TRACE_KEY(AS_TRACE_KEY) TRACE_KEY_UNKNOWN };

extern const struct text trace_key_names[TRACE_KEY_UNKNOWN];

/* What a decoder works out from an event's members, as long as it uses none that key_varies(). */
enum event_memo {
    MEMO_LANE,
    MEMO_CATEGORY,
    MEMO_LABEL,
    MEMO_CALL,
    MEMO_POOL,
    MEMO_SKIPPED,
    EVENT_MEMOS
};

/* The two arrays are its own, or those of its template. See templates.h. */
struct trace_event {
    uint64_t present; /* a bit for each key that is there and not null */
    struct token *tokens;
    uint32_t *memos; /* each is 0, unless it was set for an earlier event of the same template */
    uint32_t own_memos[EVENT_MEMOS];
    struct token own_tokens[TRACE_KEY_UNKNOWN + 1];
};

static inline void event_reset(struct trace_event *event)
{
    event->present = 0;
    event->tokens = event->own_tokens;
    event->memos = memset(event->own_memos, 0, sizeof event->own_memos);
}

/* Whether a number under this key may differ between the events of one template. */
static inline bool key_varies(enum trace_key key)
{
    return key == KEY_TS || key == KEY_DUR || key == KEY_ID || key == ARG_CORRELATION ||
           key == ARG_BYTES || (key >= ARG_MEMORY_BYTES && key <= ARG_RESERVED) ||
           key == TRACE_KEY_UNKNOWN;
}

/* NULL if it is absent. */
static inline const struct token *event_find(const struct trace_event *event, enum trace_key key)
{
    return event->present >> key & 1 ? &event->tokens[key] : NULL;
}

/* As written, escapes and all; "" if it is absent. Enough for ids, numbers and known words. */
static inline struct text event_raw(const struct trace_event *event, enum trace_key key)
{
    return event_find(event, key) ? event->tokens[key].text : TEXT("");
}

static inline struct text event_text(const struct trace_event *event, enum trace_key key,
                                     struct buffer *scratch)
{
    return event_find(event, key) ? token_text(&event->tokens[key], scratch) : TEXT("");
}

/* Its "ph", or '?' if that is not one letter. */
static inline char event_phase(const struct trace_event *event)
{
    struct text phase = event_raw(event, KEY_PHASE);

    return (char)(phase.size == 1 ? phase.data[0] : '?');
}

/* Ids are numbers, of 64 bits or more, or strings. A hash stands in for those that do not fit. */
int64_t event_id_number(struct text id);

enum { EVENT_NUMBER_LIMIT = 24 };

/* What a lexer of events remembers. Events and arguments each have their own cache of keys. */
struct event_keys {
    struct key_cache *caches;
    struct buffer scratch;
    struct event_number {
        struct text text;
        uint8_t key;
    } numbers[EVENT_NUMBER_LIMIT]; /* the first of the latest event that may vary */
    size_t number_count;
};

void event_keys_init(struct event_keys *keys);
void event_keys_free(struct event_keys *keys);

/* Reads the object at `at`, as the functions of lexer.h do. */
const char *lex_event(struct lexer *lexer, const char *at, struct event_keys *keys,
                      struct trace_event *event);

/* The opening brace of the event that follows `after` and one comma, or NULL. */
static inline const char *lex_to_next_event(const char *after)
{
    after = lex_space(after);
    return *after == ',' && *(after = lex_space(after + 1)) == '{' ? after : NULL;
}

#endif
