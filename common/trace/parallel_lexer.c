#include "trace/parallel_lexer.h"

#include "base/alloc.h"
#include "trace/event_notes.h"

enum { GUESS_LIMIT = 16 };

struct parallel_lexer {
    struct input *input;
    struct event_noter *noters[READ_AHEAD_THREAD_LIMIT];
    int64_t block_offset;  /* of the block whose notes are being read */
    const char *note, *at; /* the next of those, and its event */
};

/* A block's notes begin with where their first event is. */
static void note_events(struct read_ahead_block *block, struct event_noter *noter, const char *at)
{
    buffer_add_bytes(&block->notes, &(uint64_t){(uint64_t)(at - block->text.data)},
                     sizeof(uint64_t));
    while ((at = event_note_add(noter, at, text_end(block->text), &block->notes)))
        continue;
    if (block->notes.size == sizeof(uint64_t))
        block->notes.size = 0;
}

static void lex_block(void *context, size_t thread, struct read_ahead_block *block)
{
    struct event_noter **noter = &((struct parallel_lexer *)context)->noters[thread];
    struct text rest = block->text;

    if (!*noter)
        *noter = event_noter_new();
    for (size_t guesses = 0; block->notes.size == 0 && guesses < GUESS_LIMIT;) {
        const char *brace = memchr(rest.data, '}', rest.size);

        if (!brace)
            return;
        rest = text_between(brace + 1, text_end(rest));

        const char *guess = lex_to_next_event(rest.data);

        if (guess) {
            note_events(block, *noter, guess);
            guesses++;
        }
    }
}

struct parallel_lexer *parallel_lexer_start(struct input *input, size_t threads)
{
    struct parallel_lexer *parallel = alloc_zeroed(1, sizeof *parallel);

    parallel->input = input;
    input_read_ahead(input, (struct read_ahead_examiner){lex_block, parallel}, threads);
    return parallel;
}

bool parallel_lexer_take(struct parallel_lexer *parallel, struct trace_event *event)
{
    struct input *input = parallel->input;
    const struct read_ahead_block *block = input->ahead ? read_ahead_current(input->ahead) : NULL;

    if (!block || block->notes.size == 0)
        return false;
    if (block->offset != parallel->block_offset || !parallel->note) {
        parallel->block_offset = block->offset;
        parallel->at = block->text.data + *(const uint64_t *)(const void *)block->notes.data;
        parallel->note = block->notes.data + sizeof(uint64_t);
    }
    if (parallel->note == text_end(buffer_text(&block->notes)) ||
        block->offset + (parallel->at - block->text.data) != input->offset)
        return false;
    event_note_take(&parallel->note, &parallel->at, event);
    input_skip_to(input, block->offset + (parallel->at - block->text.data));
    return true;
}

void parallel_lexer_free(struct parallel_lexer *parallel)
{
    for (size_t i = 0; i < READ_AHEAD_THREAD_LIMIT; i++)
        event_noter_free(parallel->noters[i]);
    free(parallel);
}
