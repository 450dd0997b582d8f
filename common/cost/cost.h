/*
 * The arithmetic and the memory traffic that one call of an operator needs, from its arguments.
 * Rules say which operator takes which formula. Nothing is guessed. See profpipe-costs(5).
 */
#ifndef COST_COST_H
#define COST_COST_H

#include "cli/list.h"
#include "stream/record.h"

/* The formats in which a device computes. */
enum precision {
    PRECISION_UNKNOWN,
    PRECISION_FP64,
    PRECISION_FP32,
    PRECISION_TF32,
    PRECISION_FP16,
    PRECISION_BF16,
    PRECISION_FP8,
    PRECISION_INT8,
    PRECISION_FP4,
    PRECISION_COUNT
};

/* "fp64" and so on. The first is "". */
extern const char *const precision_names[PRECISION_COUNT];

/* Sums over the requests of a server's step, for paged attention. All 0 if they are unknown. */
struct step_tokens {
    double queries, keys, queries_squared, queries_times_keys;
};

/* The texts are the tags of kern-attr(1), and are empty where those are absent. */
struct operator_call {
    struct text op, shape, types, strides, values;
    struct step_tokens prefill, decode;
    struct text kernel; /* the name of one that it launched, which may show a type; or empty */
};

struct cost {
    const char
        *family;  /* "gemm", "attention", "conv" and so on; NULL if no rule names the operator */
    double flops; /* negative if unknown */
    double bytes; /* the least that is read and written; negative if unknown */
    enum precision precision;
    bool uses_matrix_units;
    bool may_be_less, may_be_more; /* than the figures, by something that is not recorded */
    bool is_hidden;                /* it depends on tensors that are no arguments */
};

/* Reads the user's rule files and then the installed one. */
struct cost_rules *cost_rules_new(struct list paths);
void cost_rules_free(struct cost_rules *rules);

/* `family` lasts as long as the rules. */
struct cost cost_of_call(struct cost_rules *rules, const struct operator_call *call);

/* What operator_call_of() reads. */
#define OPERATOR_CALL_FIELDS                                                                       \
    (FIELD_BIT(FIELD_SHAPE_OF) | FIELD_BIT(FIELD_OP) | FIELD_BIT(FIELD_SHAPE) |                    \
     FIELD_BIT(FIELD_TYPES) | FIELD_BIT(FIELD_STRIDES) | FIELD_BIT(FIELD_VALUES) |                 \
     FIELD_BIT(FIELD_NAME))

/* The call that launched tagged GPU work. It borrows from the record, and has no tokens yet. */
static inline struct operator_call operator_call_of(const struct record *work)
{
    return (struct operator_call){
        record_text(work, record_has(work, FIELD_SHAPE_OF) ? FIELD_SHAPE_OF : FIELD_OP),
        record_text(work, FIELD_SHAPE),
        record_text(work, FIELD_TYPES),
        record_text(work, FIELD_STRIDES),
        record_text(work, FIELD_VALUES),
        .kernel = record_text(work, FIELD_NAME)};
}

#endif
