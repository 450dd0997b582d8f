#include "trace/event_notes.h"

#include "base/alloc.h"

/* Positions count from the start of the event. Numbers follow it if it has a template, or else
 * tokens. */
struct note {
    struct event_template *template;
    uint32_t size, count;
    union {
        uint64_t present;
        struct {
            uint32_t start, end;
        } args;
    };
};

/* A copy, with the byte that ends it, since the text may lie in another core's cache. */
struct noted_number {
    char text[30];
    uint8_t size, key;
};

struct noted_token {
    uint32_t start, size : 29, type : 3;
};

enum {
    SIZE_LIMIT = (1 << 29) - 1,
    NOTE_ROOM = sizeof(struct note) + (EVENT_NUMBER_LIMIT + 1) * sizeof(struct noted_number)
};

_Static_assert(TRACE_KEY_UNKNOWN * sizeof(struct noted_token) < NOTE_ROOM / 2, "tokens fit too");

struct event_noter *event_noter_new(void)
{
    struct event_noter *noter = alloc_zeroed(1, sizeof *noter);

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

static uint32_t position_of(struct text_place place, const struct event_template *template,
                            const char *start, const struct text *numbers)
{
    if (place.holes == 0)
        return place.offset;
    return (uint32_t)(text_end(numbers[place.holes - 1]) - start) + place.offset -
           template->holes[place.holes - 1].offset - 1;
}

/* Returns the end of the note, or NULL if a number is too long. */
static const void *note_numbers(struct note *note, struct event_template *template,
                                const char *start, const struct text *numbers)
{
    struct noted_number *first = (void *)(note + 1), *out = first;

    for (size_t i = 0; i < template->hole_count; i++) {
        if (template->holes[i].key == TRACE_KEY_UNKNOWN)
            continue;
        if (numbers[i].size >= sizeof out->text)
            return NULL;
        memcpy(out, numbers[i].data, sizeof *out);
        out->size = (uint8_t)numbers[i].size;
        out++->key = template->holes[i].key;
    }
    *note = (struct note){template,
                          position_of((struct text_place){template->hole_count, template->size},
                                      template, start, numbers),
                          (uint32_t)(out - first),
                          .args = {position_of(template->args_start, template, start, numbers),
                                   position_of(template->args_end, template, start, numbers)}};
    return out;
}

static const void *note_tokens(struct note *note, struct event_noter *noter, const char *start,
                               const char *end)
{
    struct lexer lexer = {.end = end};
    struct trace_event event;
    struct noted_token *out = (void *)(note + 1);
    const char *next = lex_event(&lexer, start, &noter->keys, &event);

    if (!next || lexer.repairs || !event_find(&event, KEY_PHASE) ||
        !(next = lex_to_next_event(next)) || next - start > SIZE_LIMIT)
        return NULL;
    templates_learn(&noter->templates, text_between(start, next), &noter->keys, &event);
    *note = (struct note){.size = (uint32_t)(next - start),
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
    struct text numbers[EVENT_NUMBER_LIMIT];
    struct note *note = (void *)buffer_reserve(notes, NOTE_ROOM);
    struct event_template *template = templates_match(&noter->templates, at, numbers);
    const char *after = template ? note_numbers(note, template, at, numbers) : NULL;

    if (!after && !(after = note_tokens(note, noter, at, end)))
        return NULL;
    notes->size = (size_t)(after - notes->data);
    return at + note->size;
}

static const void *take_numbers(const struct note *note, const char *start,
                                struct trace_event *event)
{
    const struct noted_number *number = (const void *)(note + 1);
    struct trace_event *model = &note->template->event;

    event->present = model->present;
    event->tokens = model->own_tokens;
    event->memos = model->own_memos;
    for (size_t i = 0; i < note->count; i++, number++)
        event->tokens[number->key].text = (struct text){number->text, number->size};
    event->tokens[KEY_ARGS].text = text_between(start + note->args.start, start + note->args.end);
    return number;
}

static const void *take_tokens(const struct note *note, const char *start,
                               struct trace_event *event)
{
    const struct noted_token *token = (const void *)(note + 1);

    event_reset(event);
    event->present = note->present;
    for (uint64_t rest = note->present; rest; rest &= rest - 1, token++)
        event->tokens[__builtin_ctzll(rest)] =
            (struct token){{start + token->start, token->size}, token->type};
    return token;
}

void event_note_take(const char **note, const char **at, struct trace_event *event)
{
    const struct note *own = (const void *)*note;

    *note = own->template ? take_numbers(own, *at, event) : take_tokens(own, *at, event);
    *at += own->size;
}
