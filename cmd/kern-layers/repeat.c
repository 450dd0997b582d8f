#include "repeat.h"

/*
 * A layer has a feed-forward part besides its attention. This tells it from one of two attentions
 * within a layer, and from the blocks of a CNN, whose kernels repeat without marking out layers.
 */
static bool is_layer(struct census unit)
{
    return unit.anchors > 0 && unit.of[SYMBOL_GEMM] > 0 && unit.of[SYMBOL_BACKWARD] == 0 &&
           (unit.of[SYMBOL_ACTIVATION] > 0 || unit.of[SYMBOL_MOE_GEMM] > 0 ||
            unit.of[SYMBOL_NORM] > 1);
}

/*
 * The longest repeat of one period between two tokens; of equals, the first. A repeat counts from
 * half a period of matches, so it is enough to probe that far apart. All the periods together then
 * take about a dozen probes for each token.
 */
static struct repeat longest_of_period(const struct tokens *tokens, size_t start, size_t end,
                                       size_t period)
{
    const uint8_t *symbols = tokens->symbols, *later = symbols + period;
    size_t least = (period + 1) / 2;
    struct repeat best = {0};

    for (size_t probe = start; probe + period < end; probe += least) {
        size_t first = probe;

        if (symbols[probe] != later[probe])
            continue;
        while (first > start && symbols[first - 1] == later[first - 1])
            first--;
        while (probe + period < end && symbols[probe] == later[probe])
            probe++;

        struct repeat repeat = {first, period, probe - first};
        size_t middle = repeat_middle(repeat);

        if (repeat.matches >= least && repeat.matches > best.matches &&
            is_layer(tokens_census(tokens, middle, middle + period)))
            best = repeat;
    }
    return best;
}

static struct repeat longest(const struct tokens *tokens, size_t start, size_t end,
                             size_t period_limit)
{
    struct repeat best = {0};

    for (size_t period = 2; period <= period_limit && start + period + best.matches < end;
         period++) {
        struct repeat repeat = longest_of_period(tokens, start, end, period);

        if (repeat.matches > best.matches)
            best = repeat;
    }
    return best;
}

/* The longest repeat may be one of whole passes. Then the layers repeat within its unit. */
struct repeat repeat_find(const struct tokens *tokens)
{
    struct repeat found = {0}, inner = longest(tokens, 0, tokens->count, PERIOD_LIMIT);

    while (inner.period) {
        size_t matches = size_min(inner.matches, inner.period);

        found = inner;
        inner =
            longest(tokens, found.start, found.start + found.period + matches, found.period / 2);
    }
    return found;
}
