#include "trace/event_notes.h"

#include "base/alloc.h"

/* A note is a struct template_match, or else this. Positions count from the start of the event. */
struct lexed_note {
    struct event_template *template; /* NULL */
    uint32_t size;
    uint64_t present;
    struct noted_token {
        uint32_t start, size : 29, type : 3;
    } tokens[];
};

enum {
    SIZE_LIMIT = (1 << 29) - 1,
    NOTE_ROOM = sizeof(struct template_match) + EVENT_NUMBER_LIMIT * sizeof(struct matched_number)
};

_Static_assert(TRACE_KEY_UNKNOWN * sizeof(struct noted_token) < NOTE_ROOM / 2, "tokens fit too");

struct event_noter *event_noter_new(void)
{
    struct event_noter *noter = memset(alloc_populated(sizeof *noter), 0, sizeof *noter);

    event_keys_init(&noter->keys);
    return noter;
}

void event_noter_free(struct event_noter *noter)
{
    if (!noter)
        return;
    event_keys_free(&noter->keys);
    templates_free(&noter->templates);
    free(noter);
}

/* Returns the end of the note, or NULL. */
static const void *note_tokens(struct lexed_note *note, struct event_noter *noter,
                               const char *start, const char *end)
{
    struct lexer lexer = {.end = end};
    struct trace_event event;
    struct noted_token *out = note->tokens;
    const char *next = lex_event(&lexer, start, &noter->keys, &event);

    if (!next || lexer.repairs || !event_find(&event, KEY_PHASE) ||
        !(next = lex_to_next_event(next)) || next - start > SIZE_LIMIT)
        return NULL;
    templates_learn(&noter->templates, text_between(start, next), &noter->keys, &event);
    *note = (struct lexed_note){.size = (uint32_t)(next - start),
                                .present = event.present & ~(UINT64_C(1) << TRACE_KEY_UNKNOWN)};
    for (uint64_t rest = note->present; rest; rest &= rest - 1) {
        const struct token *token = &event.tokens[__builtin_ctzll(rest)];

        *out++ = (struct noted_token){(uint32_t)(token->text.data - start),
                                      token->text.size & SIZE_LIMIT, token->type & 7};
    }
    return out;
}

const char *event_note_add(struct event_noter *noter, const char *at, const char *end,
                           struct buffer *notes)
{
    void *note = buffer_reserve(notes, NOTE_ROOM);
    struct template_match *match = note;

    if (templates_match(&noter->templates, at, match)) {
        notes->size += sizeof *match + match->count * sizeof *match->numbers;
        return at + match->size;
    }

    const char *after = note_tokens(note, noter, at, end);

    if (!after)
        return NULL;
    notes->size = (size_t)(after - notes->data);
    return at + ((struct lexed_note *)note)->size;
}

static const void *take_numbers(const struct template_match *match, const char **at,
                                struct trace_event *event)
{
    const struct matched_number *number = match->numbers;
    struct trace_event *model = &match->template->event;
    struct token *tokens = model->own_tokens;

    event->present = model->present;
    event->tokens = tokens;
    event->memos = model->own_memos;
    for (; number < match->numbers + match->count; number++)
        tokens[number->key].text = (struct text){number->text, number->size};
    tokens[KEY_ARGS].text = text_between(*at + match->args_start, *at + match->args_end);
    *at += match->size;
    return number;
}

static const void *take_tokens(const struct lexed_note *note, const char **at,
                               struct trace_event *event)
{
    const struct noted_token *token = note->tokens;

    event_reset(event);
    event->present = note->present;
    for (uint64_t rest = note->present; rest; rest &= rest - 1, token++)
        event->tokens[__builtin_ctzll(rest)] =
            (struct token){{*at + token->start, token->size}, token->type};
    *at += note->size;
    return token;
}

void event_note_take(const char **note, const char **at, struct trace_event *event)
{
    const void *own = *note;

    *note = *(struct event_template *const *)own ? take_numbers(own, at, event)
                                                 : take_tokens(own, at, event);
}
