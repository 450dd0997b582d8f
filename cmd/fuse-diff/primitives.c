#include "primitives.h"

#include <ctype.h>

enum { LONGEST_WORD = 12 };

/* In byte order. */
static const struct word {
    const char *spelling;
    unsigned primitives;
} words[] = {
    {"abs", DOES_MAX},
    {"act", DOES_SILU | DOES_GELU | DOES_RELU},
    {"add", DOES_ADD},
    {"addcmul", DOES_ADD | DOES_MUL},
    {"addmm", DOES_ADD},
    {"amax", DOES_MAX},
    {"backward", DOES_BACKWARD},
    {"baddbmm", DOES_ADD},
    {"bw", DOES_BACKWARD},
    {"bwd", DOES_BACKWARD},
    {"cache", DOES_CACHE},
    {"cat", DOES_CAT},
    {"clamp", DOES_MAX},
    {"clone", DOES_COPY},
    {"combine", DOES_REDUCE},
    {"copy", DOES_COPY},
    {"cos", DOES_TRIG},
    {"div", DOES_DIV},
    {"dropout", DOES_DROPOUT},
    {"erf", DOES_SIGMOID},
    {"exp", DOES_EXP},
    {"fill", DOES_FILL},
    {"gelu", DOES_GELU},
    {"glu", DOES_SILU | DOES_GELU | DOES_MUL},
    {"index", DOES_INDEX},
    {"kreduce", DOES_REDUCE},
    {"layernorm", DOES_NORM},
    {"masked", DOES_MASK},
    {"max", DOES_MAX},
    {"mean", DOES_SUM},
    {"min", DOES_MAX},
    {"mul", DOES_MUL},
    {"neg", DOES_NEG},
    {"norm", DOES_NORM},
    {"post", DOES_REDUCE},
    {"pow", DOES_POW},
    {"quant", DOES_QUANT},
    {"reciprocal", DOES_DIV},
    {"reduce", DOES_REDUCE},
    {"reduction", DOES_REDUCE},
    {"relu", DOES_RELU | DOES_MAX},
    {"residual", DOES_ADD},
    {"rmsnorm", DOES_NORM},
    {"rope", DOES_ROPE},
    {"rotary", DOES_ROPE},
    {"round", DOES_ROUND},
    {"rsqrt", DOES_ROOT},
    {"rsub", DOES_SUB},
    {"scatter", DOES_INDEX},
    {"sigmoid", DOES_SIGMOID},
    {"silu", DOES_SILU},
    {"sin", DOES_TRIG},
    {"softmax", DOES_SOFTMAX},
    {"sqrt", DOES_ROOT},
    {"stack", DOES_CAT},
    {"sub", DOES_SUB},
    {"sum", DOES_SUM},
    {"swiglu", DOES_SILU | DOES_MUL},
    {"tanh", DOES_SIGMOID},
    {"threshold", DOES_RELU | DOES_MAX},
    {"var", DOES_SUM},
    {"welford", DOES_SUM},
    {"where", DOES_MASK},
};

static int compare_spelling(const void *spelling, const void *word)
{
    return strcmp(spelling, ((const struct word *)word)->spelling);
}

static const struct word *look_up(struct text word)
{
    char spelling[LONGEST_WORD + 1] = {0};

    if (word.size > LONGEST_WORD)
        return NULL;
    for (size_t i = 0; i < word.size; i++)
        spelling[i] = (char)(word.data[i] | ('a' - 'A'));
    return bsearch(spelling, words, COUNT_OF(words), sizeof *words, compare_spelling);
}

/* Removes the text up to the end of its first known word. NULL if there is none. */
static const struct word *take_word(struct text *text)
{
    const char *at = text->data, *end = text_end(*text);
    const struct word *word = NULL;

    while (at < end && !word) {
        const char *start = at;

        while (at < end && isupper((unsigned char)*at))
            at++;
        while (at < end && islower((unsigned char)*at))
            at++;
        if (at == start)
            at++;
        else
            word = look_up(text_between(start, at));
    }
    *text = text_between(at, end);
    return word;
}

unsigned primitives_in(struct text text)
{
    unsigned primitives = 0;

    for (const struct word *word; (word = take_word(&text));)
        primitives |= word->primitives;
    return primitives;
}

const char *primitives_first_word(struct text text)
{
    const struct word *word = take_word(&text);

    while (word && word->primitives == DOES_REDUCE) /* What it reduces by comes later. */
        word = take_word(&text);
    return word ? word->spelling : NULL;
}
