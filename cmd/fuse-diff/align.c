/* Finds the rotation and the order of two sequences in which they match best. */
#include "alignment.h"
#include "base/alloc.h"
#include "primitives.h"

/* Beyond this, no further rotation or reordering is tried. */
enum { WORK_LIMIT = 20000000 };

struct search {
    struct sequence strands[2]; /* the best arrangement so far */
    struct matching matching;
    int64_t work;
};

static struct sequence rotated(const struct sequence *sequence, size_t start)
{
    struct sequence strand = *sequence;

    strand.slots = alloc_zeroed(strand.length, sizeof *strand.slots);
    for (size_t i = 0; i < strand.length; i++)
        strand.slots[i] = sequence->slots[(start + i) % strand.length];
    return strand;
}

static bool is_heavy(const struct sequence *sequence, size_t at)
{
    return sequence->slots[at % sequence->length].kernel->nature == HEAVY;
}

/* Cutting a cycle here parts neither a fusion nor matrix multiplies that could be merged. */
static bool begins_heavy_run(const struct sequence *sequence, size_t at)
{
    return is_heavy(sequence, at) && !is_heavy(sequence, at + sequence->length - 1);
}

/* The last such place up to the first attention, which is where a layer's projections begin. */
static size_t natural_start(const struct sequence *sequence)
{
    size_t attention = 0;

    while (attention < sequence->length &&
           !text_is(sequence->slots[attention].kernel->class, "attention"))
        attention++;
    for (size_t i = 0; i < sequence->length; i++) {
        size_t at = attention < sequence->length
                        ? (attention + 2 * sequence->length - 1 - i) % sequence->length
                        : i;

        if (begins_heavy_run(sequence, at))
            return at;
    }
    return 0;
}

/* Keeps the strand in place of that side's present one if it matches better, and else frees it. */
static void try_strand(struct search *search, int side, struct sequence strand)
{
    struct sequence strands[2] = {search->strands[0], search->strands[1]};

    strands[side] = strand;

    struct matching matching = match_strands(strands);

    search->work += (int64_t)(strands[0].length * strands[1].length);
    if (search->matching.moves && matching.score <= search->matching.score) {
        free(matching.moves);
        free(strand.slots);
        return;
    }
    free(search->matching.moves);
    free(search->strands[side].slots);
    search->matching = matching;
    search->strands[side] = strand;
}

static void try_rotations(struct search *search, const struct sequence *sequence, size_t tried,
                          bool of_run_starts)
{
    for (size_t at = 0; at < sequence->length && search->work < WORK_LIMIT; at++)
        if (at != tried && is_heavy(sequence, at) &&
            begins_heavy_run(sequence, at) == of_run_starts)
            try_strand(search, 1, rotated(sequence, at));
}

static bool is_gated_unit(const struct slot *slots)
{
    return text_is(slots[0].kernel->class, "gemm") &&
           text_is(slots[1].kernel->class, "activation") &&
           text_is(slots[2].kernel->class, "gemm") && slots[3].kernel->primitives == DOES_MUL;
}

/*
 * In act(x A) * (x B) the second multiply does not wait for the activation, and a compiler moves it
 * up. Doing the same here puts the two multiplies, and the two light kernels, side by side.
 */
static void try_moving_gates(struct search *search, int side)
{
    struct sequence strand = rotated(&search->strands[side], 0);
    bool moved = false;

    for (size_t i = 0; i + 4 <= strand.length; i++) {
        if (is_gated_unit(strand.slots + i)) {
            struct slot activation = strand.slots[i + 1];

            strand.slots[i + 1] = strand.slots[i + 2];
            strand.slots[i + 2] = activation;
            moved = true;
        }
    }
    if (moved)
        try_strand(search, side, strand);
    else
        free(strand.slots);
}

static struct alignment align_in_order(const struct sequence *a, const struct sequence *b,
                                       bool cyclic)
{
    struct search search = {{rotated(a, cyclic ? natural_start(a) : 0)}};
    size_t start = cyclic ? natural_start(b) : 0;

    try_strand(&search, 1, rotated(b, start));
    if (cyclic) {
        try_rotations(&search, b, start, true);
        try_rotations(&search, b, start, false);
    }
    try_moving_gates(&search, 0);
    try_moving_gates(&search, 1);

    struct alignment alignment = {.strands = {search.strands[0], search.strands[1]},
                                  .work = search.work};

    blocks_read(&alignment, &search.matching);
    free(search.matching.moves);
    return alignment;
}

/* An order that depends only on the content, so that ties fall the same way from either side. */
static bool goes_first(const struct sequence *a, const struct sequence *b)
{
    if (a->length != b->length)
        return a->length > b->length;
    for (size_t i = 0; i < a->length; i++) {
        const struct kernel *x = a->slots[i].kernel, *y = b->slots[i].kernel;
        int order = text_compare(x->class, y->class);

        order = order ? order : text_compare(x->op, y->op);
        order = order ? order : text_compare(x->name, y->name);
        if (order)
            return order < 0;
    }
    return true;
}

struct alignment align(const struct sequence *a, const struct sequence *b, bool cyclic)
{
    cyclic = cyclic && !a->cut && !b->cut;
    if (goes_first(a, b))
        return align_in_order(a, b, cyclic);

    struct alignment alignment = align_in_order(b, a, cyclic);
    struct sequence first = alignment.strands[0];

    alignment.strands[0] = alignment.strands[1];
    alignment.strands[1] = first;
    for (size_t i = 0; i < alignment.count; i++) {
        struct block was = alignment.blocks[i];

        alignment.blocks[i] = (struct block){
            was.relation, was.evidence, {was.slots[1], was.slots[0]}, {was.count[1], was.count[0]}};
    }
    return alignment;
}

void alignment_free(struct alignment *alignment)
{
    free(alignment->strands[0].slots);
    free(alignment->strands[1].slots);
    free(alignment->blocks);
}
