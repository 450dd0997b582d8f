#include "costing.h"

#include <math.h>

#include "base/alloc.h"

enum { OPEN_CALL_LIMIT = 1 << 14, COSTED_LIMIT = 1 << 12, OVERLAP_MEMORY = 8 << 20 };

/* More of its work may come, since calls nest, and those of several threads alternate. */
struct open_call {
    int64_t number;
    int64_t replay_ns; /* the launch of its graph, since each replay repeats the call; or 0 */
    int64_t copy_ns;
    struct cost cost;
    uint32_t row;
    bool has_kernels;
};

/* What holds for every kernel of one model that has the same step mark, and a call or none. */
struct costed_kernel {
    int64_t mark;
    bool has_call;
    uint32_t row;
    struct cost cost;
};

#define COSTED_FIELDS                                                                              \
    (OPERATOR_CALL_FIELDS | FIELD_BIT(FIELD_LAUNCH) | FIELD_BIT(FIELD_DEVICE) |                    \
     FIELD_BIT(FIELD_GRAPH) | FIELD_BIT(FIELD_CLASS) | FIELD_BIT(FIELD_COLLECTIVE))

void costing_init(struct costing *costing)
{
    costing->costed = alloc_zeroed(COSTED_LIMIT, sizeof *costing->costed);
    costing->calls = alloc_zeroed(OPEN_CALL_LIMIT, sizeof *costing->calls);
    overlaps_init(&costing->overlaps, WITHIN_STREAMS, OVERLAP_MEMORY);
}

static double known_or_nan(double figure)
{
    return figure >= 0 ? figure : (double)NAN;
}

/* A call that only copied has no cost here, since its time is no kernel's. */
static void close_call(struct costing *costing, const struct open_call *call)
{
    if (!call->has_kernels)
        return;

    struct cost_row *row = &costing->rows.items[call->row];
    struct model *model = &costing->models.items[row->key.model];
    const struct cost *cost = &call->cost;
    struct roof roof = roof_of(model->peaks, cost);

    /* Bytes alone give no roof to a matrix product, which its arithmetic may well bound. */
    bool has_roof = roof.memory_ns >= 0 && (roof.compute_ns >= 0 || !cost->uses_matrix_units);

    sums_add(&row->sums,
             &(struct sums){
                 .calls = 1,
                 .copy_ns = call->copy_ns,
                 .flops = known_or_nan(cost->flops),
                 .bytes = known_or_nan(cost->bytes),
                 .compute_ns = known_or_nan(roof.compute_ns),
                 .memory_ns = known_or_nan(roof.memory_ns),
                 .ideal_ns = has_roof ? fmax(roof.compute_ns, roof.memory_ns) : (double)NAN,
                 .may_be_less = cost->may_be_less,
                 .may_be_more = cost->may_be_more,
             });
    if (cost->uses_matrix_units && roof.compute_ns > 0)
        model->rates_used[cost->precision] = cost->flops / roof.compute_ns * 1e9;
}

/* NULL if the work does not say which call launched it. */
static struct open_call *call_of(struct costing *costing, const struct record *work)
{
    int64_t number, replay_ns = record_has(work, FIELD_GRAPH) ? record_time(work, FIELD_LAUNCH) : 0;

    if (!record_int(work, FIELD_OP_CALL, &number))
        return NULL;

    struct open_call *call = &costing->calls[(uint64_t)number % OPEN_CALL_LIMIT];

    if (call->number != number || call->replay_ns != replay_ns) {
        close_call(costing, call);
        *call = (struct open_call){number, replay_ns};
    }
    return call;
}

static void forget_costed(struct costing *costing)
{
    if (costing->costed_count)
        memset(&costing->known, 0, sizeof costing->known);
    costing->costed_count = 0;
}

void costing_add_device(struct costing *costing, const struct record *device)
{
    models_add_device(&costing->models, device);
    forget_costed(costing);
}

void costing_add_copy(struct costing *costing, const struct record *copy)
{
    struct open_call *call = call_of(costing, copy);

    if (call)
        number_add(&call->copy_ns, record_time(copy, FIELD_DUR));
}

static bool is_collective(const struct record *kernel)
{
    return record_has(kernel, FIELD_COLLECTIVE) ||
           text_is(record_text(kernel, FIELD_CLASS), "collective");
}

static enum cover cover_of(const struct record *kernel, const struct operator_call *arguments,
                           const struct cost *cost)
{
    if (arguments->op.size == 0 && (kernel->kind == KIND_GRAPH || record_has(kernel, FIELD_GRAPH)))
        return REPLAYED;
    if (arguments->op.size == 0)
        return NO_OPERATOR;
    if (arguments->shape.size == 0)
        return NO_SHAPES;
    if (!cost->family)
        return NO_FORMULA;
    if (cost->is_hidden)
        return HIDDEN;
    if (cost->flops < 0 && cost->bytes < 0)
        return TOO_FEW_ARGUMENTS;
    return record_has(kernel, FIELD_OP_CALL) ? COVERED : NO_CALL_NUMBERS;
}

/* Sets `cost` too, unless the kernel is no part of an operator's own work. */
static struct row_key key_of(struct costing *costing, const struct record *kernel,
                             struct cost *cost)
{
    struct operator_call arguments = operator_call_of(kernel);
    struct row_key key = {arguments.op.size ? arguments.op : TEXT("(no operator)"), arguments.shape,
                          arguments.types, TEXT(""), models_find(&costing->models, kernel)};

    if (is_collective(kernel)) {
        key.family = TEXT("collective");
        key.cover = COLLECTIVE;
    }
    if (!record_has(kernel, FIELD_LAUNCH)) {
        key.op = TEXT("(no launch)");
        key.cover = NO_LAUNCH;
    }
    if (key.cover != COVERED)
        return key;
    step_marks_give_tokens(&costing->marks, kernel, &arguments);
    *cost = cost_of_call(costing->rules, &arguments);
    key.family = text_of(cost->family ? cost->family : "");
    key.cover = cover_of(kernel, &arguments, cost);
    return key;
}

static const struct costed_kernel *cost_kernel(struct costing *costing, const struct record *kernel)
{
    if (costing->costed_count == COSTED_LIMIT)
        forget_costed(costing);

    uint32_t *place = model_memo_find(&costing->known, kernel, COSTED_FIELDS);
    int64_t mark = step_marks_find(&costing->marks, kernel);
    bool has_call = record_has(kernel, FIELD_OP_CALL), is_new = *place == MEMO_NONE;

    if (is_new)
        *place = (uint32_t)costing->costed_count++;

    struct costed_kernel *costed = &costing->costed[*place];

    if (is_new || costed->mark != mark || costed->has_call != has_call) {
        *costed = (struct costed_kernel){mark, has_call};
        costed->row = cost_rows_find(&costing->rows, key_of(costing, kernel, &costed->cost));
    }
    return costed;
}

uint32_t costing_add_kernel(struct costing *costing, const struct record *kernel)
{
    struct open_call *call = is_collective(kernel) ? NULL : call_of(costing, kernel);

    if (call && !call->has_kernels) {
        const struct costed_kernel *first = cost_kernel(costing, kernel);

        call->has_kernels = true;
        call->row = first->row;
        call->cost = first->cost;
    }

    uint32_t row = call ? call->row : cost_kernel(costing, kernel)->row;
    struct sums *sums = &costing->rows.items[row].sums;

    costing->has_shapes |= record_has(kernel, FIELD_SHAPE);
    if (call && call->cost.uses_matrix_units && call->cost.precision == PRECISION_FP32 &&
        name_shows_tf32(record_text(kernel, FIELD_NAME)))
        call->cost.precision = PRECISION_TF32;
    sums->kernels++;
    number_add(&sums->kernel_ns, record_time(kernel, FIELD_DUR));
    number_add(&sums->own_ns, record_time(kernel, FIELD_DUR));
    *(uint32_t *)overlaps_add(&costing->overlaps, kernel, sizeof row) = row;
    return row;
}

void costing_finish(struct costing *costing)
{
    struct overlap overlap;

    for (size_t i = 0; i < OPEN_CALL_LIMIT; i++)
        close_call(costing, &costing->calls[i]);
    for (const uint32_t *row;
         costing->overlaps.are_possible && (row = overlaps_next(&costing->overlaps, &overlap));)
        costing->rows.items[*row].sums.own_ns -= overlap.waited_ns;
    for (size_t i = 0; i < costing->rows.count; i++) {
        struct cost_row *row = &costing->rows.items[i];
        struct sums *sums = &row->sums;

        if (row->key.cover != COVERED)
            sums->flops = sums->bytes = sums->compute_ns = sums->memory_ns = sums->ideal_ns = NAN;
    }
}

void costing_free(struct costing *costing)
{
    models_free(&costing->models);
    cost_rows_free(&costing->rows);
    overlaps_free(&costing->overlaps);
    free(costing->calls);
    free(costing->costed);
    step_marks_free(&costing->marks);
}
