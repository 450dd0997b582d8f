#include "evidence.h"

#include "primitives.h"

/* How a compound operation is spelt out in plain ones. */
static const struct formula {
    const char *class;
    unsigned product;
    size_t longest;
    unsigned needs[3]; /* one primitive from each of these */
    unsigned allows;   /* and any of these; DOES_COPY lets a cast begin or end the run */
} formulas[] = {
    {"norm",
     DOES_NORM,
     20,
     {DOES_SUM, DOES_ROOT, DOES_MUL | DOES_DIV},
     DOES_ADD | DOES_SUB | DOES_POW | DOES_COPY},
    {"rope", DOES_ROPE, 24, {DOES_MUL, DOES_NEG | DOES_SUB, DOES_ADD}, DOES_CAT},
    {"activation",
     DOES_SILU | DOES_GELU,
     10,
     {DOES_SIGMOID, DOES_MUL},
     DOES_ADD | DOES_DIV | DOES_POW},
    {"softmax", DOES_SOFTMAX, 8, {DOES_EXP, DOES_SUM, DOES_DIV}, DOES_MAX | DOES_SUB | DOES_COPY},
    {"quant", DOES_QUANT, 20, {DOES_MAX, DOES_DIV | DOES_MUL, DOES_ROUND | DOES_COPY}, 0},
    {"kv_cache", DOES_CACHE, 6, {DOES_INDEX}, 0},
};

/* What may stand between the two matrix multiplies of attention that is spelt out. */
static const unsigned attention_primitives =
    DOES_SOFTMAX | DOES_ADD | DOES_MUL | DOES_DIV | DOES_MASK | DOES_DROPOUT | DOES_MAX;

/* What a library's name for a kernel may add to its main job. Other words describe that job. */
static const unsigned side_jobs = DOES_ADD | DOES_MUL | DOES_SILU | DOES_GELU | DOES_RELU |
                                  DOES_DROPOUT | DOES_MASK | DOES_NORM | DOES_ROPE | DOES_SOFTMAX |
                                  DOES_QUANT | DOES_CACHE;

static unsigned primitives_listed_by(const struct kernel *fused)
{
    if (fused->nature == OPAQUE || fused->by_inductor)
        return fused->primitives & ~(unsigned)DOES_REDUCE;
    return (fused->primitives & side_jobs) | (fused->primitives & DOES_RELU ? DOES_MAX : 0);
}

static bool is_class(const struct kernel *kernel, const char *class)
{
    return text_is(kernel->class, class);
}

static bool is_spelt_out_attention(const struct slot *run, size_t length)
{
    unsigned seen = 0;

    if (!is_class(run[0].kernel, "gemm") || !is_class(run[length - 1].kernel, "gemm"))
        return false;
    for (size_t i = 1; i + 1 < length; i++) {
        const struct kernel *kernel = run[i].kernel;

        if (kernel->nature == HEAVY ||
            (kernel->nature != MOVEMENT && !(kernel->primitives & attention_primitives)))
            return false;
        seen |= kernel->primitives;
    }
    return seen & DOES_SOFTMAX;
}

/* A kernel that does several things is covered only if all of them are. */
static bool is_covered(const struct kernel *member, unsigned primitives)
{
    if (member->nature == HEAVY || (!kernel_is_plain(member) && member->primitives & ~primitives))
        return false;
    return member->primitives & primitives;
}

/* The primitives that the formula uses, if `fused` computes it and the run spells it out; or 0. */
static unsigned spelling(const struct formula *formula, const struct kernel *fused, unsigned seen,
                         size_t length)
{
    unsigned used = formula->allows;

    if (!(fused->primitives & formula->product) || fused->primitives & DOES_BACKWARD ||
        seen & formula->product || length > formula->longest)
        return 0;
    for (size_t i = 0; i < COUNT_OF(formula->needs) && formula->needs[i]; i++) {
        if (!(seen & formula->needs[i]))
            return 0;
        used |= formula->needs[i];
    }
    return used;
}

/* The "Sum" in the name of an all-reduce, or the "max" of a pool, is no step of a formula. */
static bool is_ingredient(const struct kernel *member, unsigned spelt)
{
    return (member->nature != SPECIAL || is_class(member, "activation")) &&
           is_covered(member, spelt);
}

/* The kernel that does the main part of the fused one's work: the norm in "add, norm". */
static bool is_core(const struct kernel *fused, const struct kernel *member)
{
    return member->class_id == fused->class_id && fused->nature != OPAQUE &&
           !((member->primitives ^ fused->primitives) & DOES_BACKWARD);
}

/* Light kernels that follow a heavy one, each a different one of the things that `fused` adds. */
static bool is_epilogue(const struct kernel *fused, const struct slot *run, size_t length)
{
    unsigned added = primitives_listed_by(fused) & ~run->kernel->primitives;

    if (!is_core(fused, run->kernel) || (fused->primitives | run->kernel->primitives) & DOES_REDUCE)
        return false;
    for (size_t i = 1; i < length; i++) {
        if (run[i].kernel->nature == MOVEMENT || !is_covered(run[i].kernel, added))
            return false;
        added &= ~run[i].kernel->primitives;
    }
    return true;
}

/* `names` is what the fused kernel claims beyond the run's core. */
static enum evidence weigh_members(const struct kernel *fused, const struct slot *run,
                                   size_t length, unsigned names, unsigned spelt)
{
    size_t explained = 0;
    bool computes = false, all_named = true;
    bool lists_each_once =
        fused->nature == OPAQUE || fused->by_inductor; /* however often it occurs */

    for (size_t i = 0; i < length; i++) {
        const struct kernel *member = run[i].kernel;
        bool moves = member->nature == MOVEMENT;

        if (member->role_id == fused->role_id)
            return NO_EVIDENCE;
        if (is_core(fused, member) ? !is_ingredient(member, spelt) : is_covered(member, names)) {
            explained++;
            if (!lists_each_once)
                names &= ~member->primitives;
        } else if (is_ingredient(member, spelt)) {
            explained++;
            all_named = all_named && (moves || is_covered(member, fused->primitives));
        } else if (member->primitives != DOES_COPY || i == 0 || i + 1 == length) {
            return NO_EVIDENCE; /* Only a copy in between comes for free. */
        }
        computes = computes || !moves;
    }
    if (explained < 2 || !computes)
        return NO_EVIDENCE;
    return all_named ? BY_NAME : BY_MAKEUP;
}

enum evidence evidence_of_fusion(const struct kernel *fused, const struct slot *run, size_t length)
{
    unsigned seen = 0, names = primitives_listed_by(fused);
    size_t cores = 0;

    if (is_class(fused, "attention") && !(fused->primitives & DOES_REDUCE) &&
        is_spelt_out_attention(run, length))
        return BY_MAKEUP;
    if (fused->nature == HEAVY)
        return is_epilogue(fused, run, length) ? BY_NAME : NO_EVIDENCE;
    for (size_t i = 0; i < length; i++) {
        seen |= run[i].kernel->primitives;
        if (is_core(fused, run[i].kernel)) {
            names &= ~run[i].kernel->primitives;
            cores++;
        }
    }

    unsigned spelt = 0;
    bool has_main_job = cores || fused->nature == OPAQUE;

    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        unsigned used = spelling(&formulas[i], fused, seen, length);

        spelt |= used;
        has_main_job = has_main_job || (used && is_class(fused, formulas[i].class));
    }
    if (cores > 1 || !has_main_job)
        return NO_EVIDENCE;
    return weigh_members(fused, run, length, names, spelt);
}

uint32_t fusible_lengths(const struct kernel *fused, const struct slot *run, size_t length)
{
    size_t heavy = 0, most_heavy = fused->nature == HEAVY ? 2 : 0;
    uint32_t lengths = 0;

    for (size_t n = 1; n <= length && n <= LONGEST_FUSION; n++) {
        heavy += run[n - 1].kernel->nature == HEAVY;
        if (heavy > most_heavy)
            break;
        if (n > 1 && evidence_of_fusion(fused, run, n))
            lengths |= UINT32_C(1) << n;
    }
    return lengths;
}
