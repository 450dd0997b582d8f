#include "trace/event.h"

#include "base/alloc.h"

#define AS_NAME(symbol, name) {name, sizeof(name) - 1},

const struct text trace_key_names[] = {EACH_TRACE_KEY(AS_NAME)};

_Static_assert(TRACE_KEY_UNKNOWN < 64, "every key needs a bit of `present`");

/* Within the document and its array of events. */
enum { EVENT_DEPTH = 3 };

/* In place of a key. */
enum { OBJECT_END = TRACE_KEY_UNKNOWN + 1 };

void event_keys_init(struct event_keys *keys)
{
    *keys = (struct event_keys){.caches = alloc_zeroed(2, sizeof *keys->caches)};
}

void event_keys_free(struct event_keys *keys)
{
    free(keys->caches);
    buffer_free(&keys->scratch);
}

static enum trace_key identify(struct event_keys *keys, bool in_args, const struct token *token)
{
    struct text name =
        token->type == TOKEN_STRING ? token->text : token_text(token, &keys->scratch);
    size_t end = in_args ? TRACE_KEY_UNKNOWN : ARG_CORRELATION;

    for (size_t key = in_args ? ARG_CORRELATION : 0; key < end; key++)
        if (text_equal(name, trace_key_names[key]))
            return (enum trace_key)key;
    return TRACE_KEY_UNKNOWN;
}

static inline void take_value(struct event_keys *keys, struct trace_event *event,
                              enum trace_key key)
{
    if (event->tokens[key].type == TOKEN_NUMBER && key_varies(key) &&
        keys->number_count < EVENT_NUMBER_LIMIT)
        keys->numbers[keys->number_count++] =
            (struct event_number){event->tokens[key].text, (uint8_t)key};
    event->present |= UINT64_C(1) << key;
    if (event->tokens[key].type == TOKEN_NULL)
        event->present &= ~(UINT64_C(1) << key);
}

/* How far the reading of an object has come. */
struct cursor {
    const char *at; /* NULL after a fault */
    struct cached_key *last;
    unsigned key;
};

static bool seldom_changes(unsigned key)
{
    return key == KEY_PHASE || key == KEY_CATEGORY || key == KEY_PID || key == KEY_TID;
}

/*
 * Extends a text that ends at a value over that value and the next key, if the cache can stand for
 * them. Whatever is unusual is left for the caller to meet.
 */
static bool cover_member(const struct lexer *lexer, struct event_keys *keys, struct text *seen,
                         struct key_meaning *meaning)
{
    struct lexer own = {.end = lexer->end};
    struct token value, name;
    const char *at = text_end(*seen);

    if (!seldom_changes(meaning->key) || meaning->member_count == CACHED_MEMBERS ||
        !(at = lex_next(&own, lex_value(&own, at, &value, EVENT_DEPTH), '}')) ||
        !(at = lex_key(&own, at, &name)) || own.repairs || at - seen->data > CACHED_KEY_SIZE ||
        (value.type != TOKEN_STRING && value.type != TOKEN_NUMBER))
        return false;
    meaning->members[meaning->member_count++] =
        (struct cached_member){meaning->key, (uint8_t)value.type,
                               (uint8_t)(value.text.data - seen->data), (uint8_t)value.text.size};
    meaning->key = (uint8_t)identify(keys, false, &name);
    *seen = text_between(seen->data, at);
    return true;
}

/* What next_member() does when the cache fails it. It adds to the cache. */
static struct cursor lex_to_value(struct lexer *lexer, struct event_keys *keys, bool in_args,
                                  const char *start, struct cached_key *last)
{
    struct key_cache *cache = &keys->caches[in_args];
    struct lexer own = {.end = lexer->end};
    struct cursor next = {last == &cache->opening ? lex_first(&own, start)
                                                  : lex_next(&own, start, '}'),
                          &cache->unknown, OBJECT_END};
    struct token name;

    if (next.at && *next.at == '}')
        next.at++;
    else if (next.at && (next.at = lex_key(&own, next.at, &name)))
        next.key = identify(keys, in_args, &name);

    lexer->repairs |= own.repairs;
    if (!next.at)
        lex_fail(lexer, own.fault_at, own.fault);
    if (!next.at || own.repairs || next.at - start > CACHED_KEY_SIZE)
        return next;

    struct text seen = text_between(start, next.at);
    struct key_meaning meaning = {(uint8_t)next.key};

    while (cover_member(lexer, keys, &seen, &meaning))
        continue;
    return (struct cursor){text_end(seen), key_cache_add(cache, last, seen, meaning), meaning.key};
}

static inline void take_cached_members(struct trace_event *event, const struct key_meaning *meaning,
                                       const char *start)
{
    for (size_t i = 0; i < meaning->member_count; i++) {
        struct cached_member member = meaning->members[i];

        event->tokens[member.key] =
            (struct token){{start + member.start, member.size}, member.type};
        event->present |= UINT64_C(1) << member.key;
    }
}

/* Moves from an opening brace or a value to the next value to lex, or past the object's end. */
static ALWAYS_INLINE bool next_member(struct lexer *lexer, struct event_keys *keys, bool in_args,
                                      struct cursor *cursor, struct trace_event *event)
{
    const char *start = cursor->at;

    if (!start)
        return false;

    struct cached_key *entry = key_cache_next(cursor->last, start);

    *cursor = entry ? (struct cursor){start + entry->size, entry, entry->meaning.key}
                    : lex_to_value(lexer, keys, in_args, start, cursor->last);
    if (cursor->key == OBJECT_END)
        return false;
    if (!in_args)
        take_cached_members(event, &cursor->last->meaning, start);
    cursor->at = lex_space(cursor->at);
    return true;
}

static const char *lex_args(struct lexer *lexer, const char *at, struct event_keys *keys,
                            struct trace_event *event)
{
    struct cursor cursor = {at + 1, &keys->caches[true].opening};

    while (next_member(lexer, keys, true, &cursor, event)) {
        if ((cursor.at = lex_value(lexer, cursor.at, &event->tokens[cursor.key], EVENT_DEPTH + 1)))
            take_value(keys, event, cursor.key);
    }
    if (cursor.at)
        event->tokens[KEY_ARGS] = (struct token){text_between(at, cursor.at), TOKEN_OTHER};
    return cursor.at;
}

const char *lex_event(struct lexer *lexer, const char *at, struct event_keys *keys,
                      struct trace_event *event)
{
    struct cursor cursor = {at + 1, &keys->caches[false].opening};

    if (*at != '{')
        return lex_fail(lexer, at, "expected an event, which is an object");
    event_reset(event);
    keys->number_count = 0;
    while (next_member(lexer, keys, false, &cursor, event)) {
        enum trace_key key = cursor.key;

        lexer->in_name = key == KEY_NAME;
        if (key == KEY_ARGS)
            event->present &=
                (UINT64_C(1) << ARG_CORRELATION) - 1; /* Of repeated keys the last counts. */
        cursor.at = key == KEY_ARGS && *cursor.at == '{'
                        ? lex_args(lexer, cursor.at, keys, event)
                        : lex_value(lexer, cursor.at, &event->tokens[key], EVENT_DEPTH);
        if (cursor.at)
            take_value(keys, event, key);
    }
    return cursor.at;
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
