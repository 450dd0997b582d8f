#include "trace/scouts.h"

#include "base/alloc.h"

enum { GUESS_LIMIT = 16 };

/* Positions count from the start of the block. */
struct noted_event {
    uint32_t start, next_start, present;
    struct noted_token {
        uint32_t start, size : 24, type : 8;
    } tokens[]; /* of the keys that are present */
};

struct scouts {
    struct input *input;
    struct event_keys keys[AHEAD_THREAD_LIMIT];
    int64_t block_offset; /* of the block whose notes are being read */
    size_t position;      /* in them */
};

static void note_event(struct ahead_block *block, const struct trace_event *event,
                       const char *start, const char *next)
{
    const char *base = block->text.data;
    struct noted_event *noted = (void *)buffer_reserve(
        &block->notes, sizeof *noted + TRACE_KEY_UNKNOWN * sizeof(struct noted_token));
    struct noted_token *out = noted->tokens;

    noted->start = (uint32_t)(start - base);
    noted->next_start = (uint32_t)(next - base);
    noted->present = event->present & ~(1U << TRACE_KEY_UNKNOWN);
    for (uint32_t rest = noted->present; rest; rest &= rest - 1) {
        const struct token *token = &event->tokens[__builtin_ctz(rest)];

        *out++ = (struct noted_token){(uint32_t)(token->text.data - base),
                                      token->text.size & 0xffffff, token->type & 0xff};
    }
    block->notes.size = (size_t)((char *)out - block->notes.data);
}

static void note_events(struct ahead_block *block, struct event_keys *keys, const char *at)
{
    struct lexer lexer = {.end = text_end(block->text)};
    struct trace_event event;

    for (const char *next;; at = next) {
        next = lex_event(&lexer, at, keys, &event);
        if (!next || lexer.repairs || !event_find(&event, KEY_PHASE) ||
            !(next = lex_to_next_event(next)))
            return;
        note_event(block, &event, at, next);
    }
}

static void scout(void *context, size_t thread, struct ahead_block *block)
{
    struct event_keys *keys = &((struct scouts *)context)->keys[thread];
    struct text rest = block->text;

    if (!keys->habits)
        event_keys_init(keys);
    for (size_t guesses = 0; block->notes.size == 0 && guesses < GUESS_LIMIT;) {
        const char *brace = memchr(rest.data, '}', rest.size);

        if (!brace)
            return;
        rest = text_between(brace + 1, text_end(rest));

        const char *guess = lex_to_next_event(rest.data);

        if (guess) {
            note_events(block, keys, guess);
            guesses++;
        }
    }
}

struct scouts *scouts_start(struct input *input, size_t threads)
{
    struct scouts *scouts = alloc_zeroed(1, sizeof *scouts);

    scouts->input = input;
    input_read_ahead(input, (struct ahead_examiner){scout, scouts}, threads);
    return scouts;
}

bool scouts_take(struct scouts *scouts, struct trace_event *event)
{
    struct input *input = scouts->input;
    const struct ahead_block *block = input->ahead ? ahead_current(input->ahead) : NULL;

    if (!block)
        return false;
    if (block->offset != scouts->block_offset)
        scouts->position = 0;
    scouts->block_offset = block->offset;
    if (scouts->position == block->notes.size)
        return false;

    const struct noted_event *noted = (const void *)(block->notes.data + scouts->position);
    const struct noted_token *token = noted->tokens;

    if (block->offset + noted->start != input->offset)
        return false;
    event->present = noted->present;
    for (uint32_t rest = noted->present; rest; rest &= rest - 1, token++)
        event->tokens[__builtin_ctz(rest)] =
            (struct token){{block->text.data + token->start, token->size}, token->type};
    scouts->position = (size_t)((const char *)token - block->notes.data);
    input_skip_to(input, block->offset + noted->next_start);
    return true;
}

void scouts_free(struct scouts *scouts)
{
    for (size_t i = 0; i < AHEAD_THREAD_LIMIT; i++)
        event_keys_free(&scouts->keys[i]);
    free(scouts);
}
