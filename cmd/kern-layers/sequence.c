#include "sequence.h"

#include "io/changes.h"
#include "layer_outline.h"

/* A longer step is searched in parts of this many kernels, which overlap by a pass. */
enum { WINDOW_LIMIT = 1 << 18 };

enum { RUN_SIZE = 4096, RUN_PADDING = 8 };

/* One layer of one pass: the thread's work from one ordinal to just before another. */
struct span {
    int64_t start, end;
    uint32_t thread, layer, layers;
};

struct window {
    struct launch *kernels;
    size_t count, capacity;
    struct tokens tokens;
    size_t *cuts; /* the kernel at which each layer of a pass starts, and its end */
    size_t cut_capacity;
};

void sequence_init(struct sequence *sequence, size_t memory)
{
    *sequence = (struct sequence){.runs = sorter_new(memory / 2),
                                  .spans = sorter_new(memory / 2),
                                  .tallies = alloc_zeroed(LAYER_LIMIT + 1, sizeof(struct tally))};
}

static void end_run(struct sequence *sequence)
{
    struct buffer *run = &sequence->run;
    struct sort_key key = {sequence->latest.thread};

    buffer_add_bytes(run, (char[RUN_PADDING]){0}, RUN_PADDING);
    memcpy(sorter_add(sequence->runs, key, run->size), run->data, run->size);
    run->size = 0;
    memset(&sequence->latest, 0, sizeof sequence->latest);
}

void sequence_add(struct sequence *sequence, const struct launch *kernel)
{
    struct buffer *run = &sequence->run;

    if (kernel->thread != sequence->latest.thread || run->size >= RUN_SIZE)
        end_run(sequence);

    char *room = buffer_reserve(run, CHANGES_ROOM(sizeof *kernel));

    run->size += (size_t)(changes_pack(room, &sequence->latest, kernel, sizeof *kernel) - room);
}

static void add_pass(struct sequence *sequence, const struct window *window, uint32_t layers)
{
    const struct launch *kernels = window->kernels;
    const size_t *cuts = window->cuts;
    struct tally *tally = &sequence->tallies[layers];

    tally->passes++;
    for (size_t i = cuts[0]; i < cuts[layers]; i++)
        if (kernels[i].symbol != SYMBOL_COLLECTIVE)
            tally->compute_ns += kernels[i].dur_ns;
    for (uint32_t layer = 0; layer < layers; layer++) {
        const struct launch *first = &kernels[cuts[layer]], *after = &kernels[cuts[layer + 1]];
        int64_t end = layer + 1 < layers ? after->ordinal : after[-1].ordinal + 1;
        struct span *span =
            sorter_add(sequence->spans, (struct sort_key){first->ordinal}, sizeof *span);

        *span = (struct span){first->ordinal, end, first->thread, layer, layers};
    }
}

/*
 * Adds the window's passes. If the step goes on, the last may be unfinished, and is left for the
 * next window. Returns the number of kernels that are done with.
 */
static size_t add_passes(struct sequence *sequence, struct window *window, const struct unit *unit,
                         bool goes_on)
{
    const struct tokens *tokens = &window->tokens;
    struct placed_layer layer, next;
    size_t done = 0, free_from = 0, layers = 0;

    for (bool more = unit_place(unit, tokens, 0, &next); more;) {
        layer = next;
        more = unit_place(unit, tokens, layer.last_anchor + 1, &next);
        ALLOC_GROW(window->cuts, window->cut_capacity, layers + 2);
        window->cuts[layers++] = size_max(layer.start, free_from);
        free_from = tokens_kernel(tokens, layer.last_anchor + 1);
        if (more && unit_adjoins(unit, tokens, &layer, &next))
            continue;
        if (!more && goes_on && window->cuts[0] >= window->count / 4)
            return size_max(done, window->count / 4);
        if (more && next.start < layer.end)
            layer.end = next.start;
        done = free_from = window->cuts[layers] = size_max(layer.end, free_from);
        if (layers >= 2 && layers <= LAYER_LIMIT)
            add_pass(sequence, window, (uint32_t)layers);
        layers = 0;
    }
    return window->count;
}

static void search_window(struct sequence *sequence, struct window *window, bool goes_on)
{
    struct repeat repeat = {0};
    size_t done = window->count;

    window->tokens.count = 0;
    for (size_t i = 0; i < window->count; i++)
        tokens_add_kernel(&window->tokens, window->kernels[i].symbol);
    if (tokens_mark_anchors(&window->tokens))
        repeat = repeat_find(&window->tokens);
    if (repeat.period) {
        struct unit unit = unit_learn(&window->tokens, repeat);

        done = add_passes(sequence, window, &unit, goes_on);
    }
    window->count -= done;
    memmove(window->kernels, window->kernels + done, window->count * sizeof *window->kernels);
}

static void add_to_window(struct sequence *sequence, struct window *window,
                          const struct launch *kernel)
{
    if (window->count > 0 &&
        (kernel->thread != window->kernels->thread || kernel->step != window->kernels->step))
        search_window(sequence, window, false);
    else if (window->count == WINDOW_LIMIT)
        search_window(sequence, window, true);
    ALLOC_GROW(window->kernels, window->capacity, window->count + 1);
    window->kernels[window->count++] = *kernel;
}

void sequence_search(struct sequence *sequence, const struct modules *modules)
{
    struct window window = {0};

    end_run(sequence);
    for (const struct sorted_item *run; (run = sorter_next(sequence->runs));) {
        struct launch kernel;

        memset(&kernel, 0, sizeof kernel);
        for (const char *at = run->bytes; at < text_end(sorted_text(run)) - RUN_PADDING;) {
            at = changes_apply(at, &kernel, sizeof kernel);
            if (modules_layer(modules, kernel.frame) == NO_LAYER)
                add_to_window(sequence, &window, &kernel);
        }
    }
    if (window.count > 0)
        search_window(sequence, &window, false);
    sequence->next_span = sorter_next(sequence->spans);
    tokens_free(&window.tokens);
    free(window.kernels);
    free(window.cuts);
}

uint32_t sequence_likeliest(const struct sequence *sequence)
{
    const struct tally *tallies = sequence->tallies;
    uint32_t best = 0;

    for (uint32_t layers = 2; layers <= LAYER_LIMIT; layers++)
        if (tallies[layers].passes > 0 && tallies[layers].compute_ns >= tallies[best].compute_ns)
            best = layers;
    return best;
}

uint32_t sequence_layer(struct sequence *sequence, uint32_t thread, int64_t ordinal)
{
    if (sequence->layers == 0)
        return NO_LAYER;
    for (; sequence->next_span && sequence->next_span->key.major <= ordinal;
         sequence->next_span = sorter_next(sequence->spans)) {
        const struct span *span = (const void *)sequence->next_span->bytes;

        ALLOC_GROW(sequence->open_spans, sequence->open_capacity, span->thread + 1);
        if (span->layers == sequence->layers)
            sequence->open_spans[span->thread] = *span;
    }
    if (thread >= sequence->open_capacity || ordinal >= sequence->open_spans[thread].end)
        return NO_LAYER;
    return sequence->open_spans[thread].layer;
}

void sequence_free(struct sequence *sequence)
{
    buffer_free(&sequence->run);
    sorter_free(sequence->runs);
    sorter_free(sequence->spans);
    free(sequence->tallies);
    free(sequence->open_spans);
}
