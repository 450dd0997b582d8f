#include "layer_outline.h"

/* More small kernels than this between two layers are the end of one pass and the start of another.
 */
enum { STRAY_LIMIT = 8 };

/* One period of a repeat, taken as a ring. Positions count from the repeat's start. */
struct ring {
    const struct tokens *tokens;
    size_t start, period;
    size_t origin; /* the first token of the period that stands for all */
};

static size_t ring_token(struct ring ring, size_t position)
{
    size_t shift = (ring.origin - ring.start) % ring.period;

    return ring.origin + (position + ring.period - shift) % ring.period;
}

static uint8_t ring_symbol(struct ring ring, size_t position)
{
    return ring.tokens->symbols[ring_token(ring, position)];
}

static bool ring_is_anchor(struct ring ring, size_t position)
{
    return ring.tokens->items[ring_token(ring, position)].is_anchor;
}

static size_t ring_kernels(struct ring ring, size_t from, size_t to)
{
    size_t kernels = 0;

    for (; from < to; from++)
        kernels += tokens_kernel(ring.tokens, ring_token(ring, from) + 1) -
                   tokens_kernel(ring.tokens, ring_token(ring, from));
    return kernels;
}

static size_t ring_count(struct ring ring, size_t from, size_t to, enum symbol symbol)
{
    size_t count = 0;

    for (; from < to; from++)
        count += ring_symbol(ring, from) == symbol;
    return count;
}

static size_t ring_next_anchor(struct ring ring, size_t position)
{
    while (!ring_is_anchor(ring, position))
        position++;
    return position;
}

static bool is_product(uint8_t symbol)
{
    return symbol == SYMBOL_GEMM || symbol == SYMBOL_MOE_GEMM;
}

/* Where the small kernels that lead up to a position begin. It must be a period or more. */
static size_t after_previous_product(struct ring ring, size_t position)
{
    while (!is_product(ring_symbol(ring, position - 1)))
        position--;
    return position;
}

/* A layer's first product follows a norm, and no feed-forward part lies before its attention. */
static bool opens_layer(struct ring ring, size_t position)
{
    size_t gap = after_previous_product(ring, position), anchor = ring_next_anchor(ring, position);

    return ring_symbol(ring, position) == SYMBOL_GEMM &&
           (ring_count(ring, gap, position, SYMBOL_NORM) ||
            ring_count(ring, gap, position, SYMBOL_REDUCE)) &&
           !ring_count(ring, position, anchor, SYMBOL_ACTIVATION) &&
           !ring_count(ring, position, anchor, SYMBOL_MOE_GEMM);
}

/* The result is a period or more, so that there is room to look back. */
static size_t first_product(struct ring ring)
{
    size_t position;

    for (position = ring.period; position < 2 * ring.period; position++)
        if (opens_layer(ring, position))
            return position;
    position = ring_next_anchor(ring, 2 * ring.period);
    while (ring_symbol(ring, position) != SYMBOL_GEMM)
        position--;
    return position;
}

/*
 * Of the small kernels between two layers, how many belong to the later: its norm, which is either
 * one kernel or all that follows the residual sum.
 */
static size_t norm_kernels(struct ring ring, size_t gap, size_t product)
{
    for (size_t position = product; position > gap; position--)
        if (ring_symbol(ring, position - 1) == SYMBOL_NORM)
            return ring_kernels(ring, position - 1, product);
    for (size_t position = gap; position < product; position++)
        if (ring_symbol(ring, position) == SYMBOL_ELEMENTWISE)
            return ring_kernels(ring, position, product) - 1;
    return 0;
}

struct unit unit_learn(const struct tokens *tokens, struct repeat repeat)
{
    struct ring ring = {tokens, repeat.start, repeat.period, repeat_middle(repeat)};
    struct unit unit = {tokens_census(tokens, ring.origin, ring.origin + ring.period)};
    size_t product = first_product(ring), gap = after_previous_product(ring, product);
    size_t first_anchor = ring_next_anchor(ring, product), last_anchor = first_anchor;
    size_t in_first_layer = ring_kernels(ring, ring.period, product);

    for (size_t i = 1; i < unit.census.anchors; i++)
        last_anchor = ring_next_anchor(ring, last_anchor + 1);
    unit.gemms_before = ring_count(ring, product, first_anchor, SYMBOL_GEMM);
    unit.gemms_between = ring_count(ring, first_anchor, last_anchor, SYMBOL_GEMM);
    /* A norm that the first layer goes without comes last in each, as in BERT. */
    unit.lead = size_min(norm_kernels(ring, gap, product), in_first_layer);
    unit.tail = ring_kernels(ring, gap, product) - unit.lead;
    return unit;
}

static size_t start_of_layer(const struct unit *unit, const struct tokens *tokens, size_t anchor)
{
    size_t token = anchor;

    for (size_t left = unit->gemms_before;
         left > 0 && token > 0 && !tokens->items[token - 1].is_anchor;)
        left -= tokens->symbols[--token] == SYMBOL_GEMM;

    size_t kernel = tokens_kernel(tokens, token);

    return kernel > unit->lead ? kernel - unit->lead : 0;
}

static size_t end_of_layer(const struct unit *unit, const struct tokens *tokens, size_t anchor)
{
    const struct census *census = &unit->census;
    size_t left = census->of[SYMBOL_GEMM] + census->of[SYMBOL_MOE_GEMM] - unit->gemms_before -
                  unit->gemms_between;
    size_t token = anchor + 1, all = tokens_kernel(tokens, tokens->count);

    for (; left > 0 && token < tokens->count && !tokens->items[token].is_anchor; token++)
        left -= is_product(tokens->symbols[token]);

    size_t kernel = tokens_kernel(tokens, token) + (left ? 0 : unit->tail);

    return size_min(kernel, all);
}

bool unit_place(const struct unit *unit, const struct tokens *tokens, size_t token,
                struct placed_layer *layer)
{
    for (;; token++) {
        size_t last = token = tokens_next_anchor(tokens, token);

        for (size_t i = 1; i < unit->census.anchors; i++)
            last = tokens_next_anchor(tokens, last + 1);
        if (last == tokens->count)
            return false;
        if (tokens_census(tokens, token, last).of[SYMBOL_GEMM] == unit->gemms_between) {
            *layer = (struct placed_layer){start_of_layer(unit, tokens, token),
                                           end_of_layer(unit, tokens, last), token, last};
            return true;
        }
    }
}

bool unit_adjoins(const struct unit *unit, const struct tokens *tokens,
                  const struct placed_layer *layer, const struct placed_layer *next)
{
    static const enum symbol outside[] = {SYMBOL_CONV, SYMBOL_EMBEDDING, SYMBOL_SAMPLE,
                                          SYMBOL_BACKWARD};
    struct census found = tokens_census(tokens, layer->first_anchor, next->first_anchor);

    if (next->start > layer->end + STRAY_LIMIT)
        return false;
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        if (found.of[outside[i]] > unit->census.of[outside[i]])
            return false;
    /* Either count alone can rise within a pass: by a stray kernel, or by a product in two parts.
     */
    return found.of[SYMBOL_GEMM] <= unit->census.of[SYMBOL_GEMM] ||
           found.gemm_kernels <= unit->census.gemm_kernels;
}
