#include "tokens.h"

#include "base/alloc.h"

/* Scaling, masking, casting and dropout may stand between a softmax and its products. */
enum { SOFTMAX_REACH = 6 };

static const char *const class_names[] = {
    [SYMBOL_GEMM] = "gemm",
    [SYMBOL_ATTENTION] = "attention",
    [SYMBOL_SOFTMAX] = "softmax",
    [SYMBOL_ACTIVATION] = "activation",
    [SYMBOL_MOE_GEMM] = "moe_gemm",
    [SYMBOL_NORM] = "norm",
    [SYMBOL_REDUCE] = "reduce",
    [SYMBOL_ELEMENTWISE] = "elementwise",
    [SYMBOL_COLLECTIVE] = "collective",
    [SYMBOL_CONV] = "conv",
    [SYMBOL_EMBEDDING] = "embedding",
    [SYMBOL_SAMPLE] = "sort_sample",
    [SYMBOL_BACKWARD] = "(backward)",
};

static bool sounds_backward(struct text name)
{
    return text_find(name, TEXT("bwd")) || text_find(name, TEXT("Bwd")) ||
           text_find(name, TEXT("bprop")) || text_find(name, TEXT("backward")) ||
           text_find(name, TEXT("Backward"));
}

uint8_t symbol_of(struct intern *classes, struct text class, struct text kernel_name)
{
    while (classes->count < COUNT_OF(class_names))
        intern_add(classes, 0, text_of(class_names[classes->count]));

    uint32_t id =
        classes->count < UINT8_MAX ? intern_add(classes, 0, class) : intern_find(classes, 0, class);

    if ((id == SYMBOL_ATTENTION || id == SYMBOL_SOFTMAX || id == SYMBOL_ACTIVATION) &&
        sounds_backward(kernel_name))
        return SYMBOL_BACKWARD;
    return id == INTERN_NONE ? UINT8_MAX : (uint8_t)id;
}

void tokens_add_kernel(struct tokens *tokens, uint8_t symbol)
{
    uint32_t kernel = tokens->count ? tokens->items[tokens->count].first_kernel : 0;

    if (tokens->count == 0 || tokens->symbols[tokens->count - 1] != symbol) {
        ALLOC_GROW(tokens->symbols, tokens->symbol_capacity, tokens->count + 1);
        ALLOC_GROW(tokens->items, tokens->item_capacity, tokens->count + 2);
        tokens->symbols[tokens->count] = symbol;
        tokens->items[tokens->count++] = (struct token){kernel};
    }
    tokens->items[tokens->count] = (struct token){kernel + 1};
}

static bool gemm_is_near(const struct tokens *tokens, size_t token, bool after)
{
    for (size_t distance = 1; distance <= SOFTMAX_REACH; distance++) {
        if (after ? token + distance >= tokens->count : distance > token)
            return false;

        uint8_t symbol = tokens->symbols[after ? token + distance : token - distance];

        if (symbol != SYMBOL_ELEMENTWISE && symbol < SYMBOL_OTHERS)
            return symbol == SYMBOL_GEMM;
    }
    return false;
}

/* Where no kernel does attention as a whole, it is a softmax between two products. */
bool tokens_mark_anchors(struct tokens *tokens)
{
    bool is_fused = tokens->count && memchr(tokens->symbols, SYMBOL_ATTENTION, tokens->count);
    bool follows_gemm = false, found = false;

    for (size_t i = 0; i < tokens->count; i++) {
        uint8_t symbol = tokens->symbols[i];
        bool attends = is_fused ? symbol == SYMBOL_ATTENTION
                                : symbol == SYMBOL_SOFTMAX && gemm_is_near(tokens, i, false) &&
                                      gemm_is_near(tokens, i, true);

        /* With no product in between, it is a further part of the same attention. */
        tokens->items[i].is_anchor = attends && follows_gemm;
        found |= tokens->items[i].is_anchor;
        follows_gemm = symbol == SYMBOL_GEMM || (follows_gemm && !attends);
    }
    return found;
}

size_t tokens_next_anchor(const struct tokens *tokens, size_t token)
{
    while (token < tokens->count && !tokens->items[token].is_anchor)
        token++;
    return size_min(token, tokens->count);
}

struct census tokens_census(const struct tokens *tokens, size_t start, size_t end)
{
    struct census census = {0};

    for (size_t i = start; i < end; i++) {
        uint8_t symbol = tokens->symbols[i];

        if (symbol < SYMBOL_OTHERS)
            census.of[symbol]++;
        if (symbol == SYMBOL_GEMM)
            census.gemm_kernels += tokens_kernel(tokens, i + 1) - tokens_kernel(tokens, i);
        census.anchors += tokens->items[i].is_anchor;
    }
    return census;
}

void tokens_free(struct tokens *tokens)
{
    free(tokens->symbols);
    free(tokens->items);
}
