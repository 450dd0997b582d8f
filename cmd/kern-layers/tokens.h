/*
 * The kernels that one thread launched, as a string. Neighbours of one class merge into one token,
 * so that a product or an attention is one token however many kernels it takes in a given layer.
 */
#ifndef KERN_LAYERS_TOKENS_H
#define KERN_LAYERS_TOKENS_H

#include "base/intern.h"

/* The classes that mean something to the search. The others follow, and only need to differ. */
enum symbol {
    SYMBOL_GEMM,
    SYMBOL_ATTENTION,
    SYMBOL_SOFTMAX,
    SYMBOL_ACTIVATION,
    SYMBOL_MOE_GEMM,
    SYMBOL_NORM,
    SYMBOL_REDUCE,
    SYMBOL_ELEMENTWISE,
    SYMBOL_COLLECTIVE,
    SYMBOL_CONV,
    SYMBOL_EMBEDDING,
    SYMBOL_SAMPLE,
    SYMBOL_BACKWARD, /* an attention, softmax or activation of the backward pass */
    SYMBOL_OTHERS,
};

/* `classes` numbers them all, and starts empty. Beyond 255 they share a symbol. */
uint8_t symbol_of(struct intern *classes, struct text class, struct text kernel_name);

struct token {
    uint32_t first_kernel;
    bool is_anchor; /* it is an attention, of which every layer has the same number */
};

/* All zero is empty. */
struct tokens {
    uint8_t *symbols;
    struct token *items; /* with one more, whose first_kernel is the count of kernels */
    size_t count, symbol_capacity, item_capacity;
};

/* Kernels are numbered from 0 as they are added. */
void tokens_add_kernel(struct tokens *tokens, uint8_t symbol);

/* Call it after the last kernel. Returns whether there is any anchor. */
bool tokens_mark_anchors(struct tokens *tokens);

static inline size_t tokens_kernel(const struct tokens *tokens, size_t token)
{
    return tokens->items[token].first_kernel;
}

/* The first anchor from `token` on, or the count of tokens. */
size_t tokens_next_anchor(const struct tokens *tokens, size_t token);

/* What a stretch of tokens holds. */
struct census {
    size_t of[SYMBOL_OTHERS];
    size_t anchors, gemm_kernels;
};

struct census tokens_census(const struct tokens *tokens, size_t start, size_t end);

void tokens_free(struct tokens *tokens);

#endif
