#include "trace/event.h"

#include "base/error.h"

#define AS_NAME(symbol, name) {name, sizeof(name) - 1},

const struct text trace_key_names[] = {EACH_TRACE_KEY(AS_NAME)};

_Static_assert(TRACE_KEY_UNKNOWN < 32, "every key needs a bit of `present`");

/* Within the document and its array of events. */
enum { EVENT_DEPTH = 3 };

/* No two keys of a table collide, which event_keys_init() checks. */
static inline size_t slot_of(struct text key)
{
    const unsigned char *bytes = (const unsigned char *)key.data;

    if (key.size == 0)
        return 0;
    return (bytes[0] + bytes[key.size * 5 / 8] + 6U * bytes[key.size - 1] + key.size) % KEY_SLOTS;
}

void event_keys_init(struct event_keys *keys)
{
    *keys = (struct event_keys){0};
    memset(keys->slots, TRACE_KEY_UNKNOWN, sizeof keys->slots);
    for (size_t key = 0; key < TRACE_KEY_UNKNOWN; key++) {
        uint8_t *slot = &keys->slots[key >= ARG_CORRELATION][slot_of(trace_key_names[key])];

        if (*slot != TRACE_KEY_UNKNOWN)
            BUG("two trace keys share a slot");
        *slot = (uint8_t)key;
    }
}

static inline enum trace_key identify(struct event_keys *keys, bool in_args,
                                      const struct token *token)
{
    struct text name =
        token->type == TOKEN_STRING ? token->text : token_text(token, &keys->scratch);
    enum trace_key key = keys->slots[in_args][slot_of(name)];

    if (key == TRACE_KEY_UNKNOWN || trace_key_names[key].size != name.size)
        return TRACE_KEY_UNKNOWN;
    for (size_t i = 0; i < name.size; i++) /* They are too short to be worth a call to memcmp. */
        if (name.data[i] != trace_key_names[key].data[i])
            return TRACE_KEY_UNKNOWN;
    return key;
}

static inline void set_presence(struct trace_event *event, enum trace_key key)
{
    event->present &= ~(1U << key);
    event->present |= (uint32_t)(event->tokens[key].type != TOKEN_NULL) << key;
}

static const char *lex_args(struct lexer *lexer, const char *at, struct event_keys *keys,
                            struct trace_event *event)
{
    const char *start = at;
    struct token name;

    for (at = lex_first(lexer, at + 1); at && *at != '}'; at = lex_next(lexer, at, '}')) {
        if (!(at = lex_key(lexer, at, &name)))
            return NULL;

        enum trace_key key = identify(keys, true, &name);

        at = lex_value(lexer, at, &event->tokens[key], EVENT_DEPTH + 1);
        set_presence(event, key);
    }
    if (!at)
        return NULL;
    event->tokens[KEY_ARGS] = (struct token){text_between(start, at + 1), TOKEN_OTHER};
    return at + 1;
}

const char *lex_event(struct lexer *lexer, const char *at, struct event_keys *keys,
                      struct trace_event *event)
{
    struct token name;

    if (*at != '{')
        return lex_fail(lexer, at, "expected an event, which is an object");
    event->present = 0;
    for (at = lex_first(lexer, at + 1); at && *at != '}'; at = lex_next(lexer, at, '}')) {
        if (!(at = lex_key(lexer, at, &name)))
            return NULL;

        enum trace_key key = identify(keys, false, &name);

        lexer->in_name = key == KEY_NAME;
        if (key == KEY_ARGS)
            event->present &= (1U << ARG_CORRELATION) - 1; /* Of repeated keys the last counts. */
        at = key == KEY_ARGS && *at == '{' ? lex_args(lexer, at, keys, event)
                                           : lex_value(lexer, at, &event->tokens[key], EVENT_DEPTH);
        set_presence(event, key);
    }
    return at ? at + 1 : NULL;
}

/* The hash is FNV-1a. */
int64_t event_id_number(struct text id)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    int64_t number;

    if (number_parse_int(id, &number))
        return number;
    for (size_t i = 0; i < id.size; i++)
        hash = (hash ^ (unsigned char)id.data[i]) * UINT64_C(0x100000001b3);
    return (int64_t)(hash >> 1);
}
