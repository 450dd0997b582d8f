/* Reads the moves of a matching as blocks, and classifies the kernels that have no partner. */
#include <math.h>

#include "alignment.h"
#include "base/alloc.h"
#include "primitives.h"

static void add_block(struct alignment *alignment, struct block block)
{
    ALLOC_GROW(alignment->blocks, alignment->capacity, alignment->count + 1);
    alignment->blocks[alignment->count++] = block;
}

/* The same kernel for the same time on both sides: neither does anything more than the other. */
static bool is_settled(const struct alignment *alignment, const struct block *block)
{
    double a = (double)block->slots[0]->net_ns / (double)alignment->strands[0].repeats;
    double b = (double)block->slots[1]->net_ns / (double)alignment->strands[1].repeats;

    return block->relation == PAIRED && fabs(a - b) <= 0.1 * fmax(a, b) &&
           text_equal(block->slots[0]->kernel->name, block->slots[1]->kernel->name);
}

static bool multiplies_matrices(const struct kernel *kernel)
{
    return (text_is(kernel->class, "gemm") || text_is(kernel->class, "moe_gemm")) &&
           !(kernel->primitives & DOES_REDUCE);
}

/* Whether the unpaired kernel shares in the work of the block's kernel beside it. */
static bool belongs(const struct alignment *alignment, const struct block *block, int side,
                    const struct slot *unpaired, const struct slot *neighbour)
{
    const struct kernel *kernel = unpaired->kernel, *beside = neighbour->kernel;

    if (block->count[!side] != 1 || kernel->class_id != beside->class_id ||
        kernel->class_id != block->slots[!side]->kernel->class_id ||
        (kernel->nature != HEAVY && kernel->nature != SPECIAL))
        return false;
    if (multiplies_matrices(kernel))
        return alignment->weakest <= BY_POSITION && !is_settled(alignment, block);
    return kernel->stem_id != beside->stem_id;
}

static void widen(struct block *block, int side)
{
    size_t multiplies = 0;

    block->count[side]++;
    if (block->relation == FUSION)
        return;
    for (size_t i = 0; i < block->count[side]; i++)
        multiplies += multiplies_matrices(block->slots[side][i].kernel);
    block->relation = multiplies > 1 ? MERGED : SPLIT;
    block->evidence = BY_POSITION;
}

/* Either neighbour may be NULL. */
static void give_to_neighbours(const struct alignment *alignment, struct block *gap, int side,
                               struct block *before, struct block *after)
{
    while (before && gap->count[side] &&
           belongs(alignment, before, side, gap->slots[side], gap->slots[side] - 1)) {
        widen(before, side);
        gap->slots[side]++;
        gap->count[side]--;
    }
    while (after && gap->count[side] &&
           belongs(alignment, after, side, after->slots[side] - 1, after->slots[side])) {
        after->slots[side]--;
        widen(after, side);
        gap->count[side]--;
    }
}

/* Plain arithmetic against at most half as many kernels whose names do not say what they do. */
static bool is_unnamed_fusion(const struct block *gap)
{
    int apart = block_apart(gap);
    size_t computing = 0;

    for (size_t i = 0; i < gap->count[!apart]; i++) {
        const struct kernel *kernel = gap->slots[!apart][i].kernel;

        if (kernel->nature != OPAQUE || (kernel->primitives && !text_is(kernel->class, "foreach")))
            return false;
    }
    for (size_t i = 0; i < gap->count[apart]; i++) {
        const struct kernel *kernel = gap->slots[apart][i].kernel;

        if (kernel->nature == HEAVY || text_is(kernel->class, "collective"))
            return false;
        computing += kernel->nature == GENERIC;
    }
    return gap->count[!apart] && computing >= 2 * gap->count[!apart];
}

/* `after` is the block that is about to follow the gap, or NULL. */
static void add_gap(struct alignment *alignment, struct block gap, struct block *after)
{
    struct block *before = alignment->count ? &alignment->blocks[alignment->count - 1] : NULL;

    give_to_neighbours(alignment, &gap, 0, before, after);
    give_to_neighbours(alignment, &gap, 1, before, after);
    if (alignment->weakest <= BY_POSITION && is_unnamed_fusion(&gap)) {
        gap.relation = FUSION;
        gap.evidence = BY_POSITION;
        add_block(alignment, gap);
        return;
    }
    for (int side = 0; side < 2; side++) {
        struct block extra = gap;

        extra.count[!side] = 0;
        if (extra.count[side])
            add_block(alignment, extra);
    }
}

static struct block block_of_move(struct move move, const struct block *gap)
{
    struct block block = {
        .slots = {gap->slots[0] + gap->count[0], gap->slots[1] + gap->count[1]},
        .count = {move.count[0], move.count[1]},
    };
    int apart = block_apart(&block);

    if (block.count[!apart] == 0) {
        block.relation = EXTRA;
    } else if (block.count[apart] > 1) {
        block.relation = FUSION;
        block.evidence =
            evidence_of_fusion(block.slots[!apart]->kernel, block.slots[apart], block.count[apart]);
    }
    return block;
}

static void read_moves(struct alignment *alignment, const struct matching *matching)
{
    struct block gap = {EXTRA, .slots = {alignment->strands[0].slots, alignment->strands[1].slots}};

    for (size_t i = 0; i < matching->count; i++) {
        struct block block = block_of_move(matching->moves[i], &gap);

        if (block.relation == EXTRA ||
            (block.relation == FUSION && block.evidence < alignment->weakest)) {
            gap.count[0] += block.count[0];
            gap.count[1] += block.count[1];
            continue;
        }
        add_gap(alignment, gap, &block);
        add_block(alignment, block);
        gap = (struct block){
            .relation = EXTRA,
            .slots = {block.slots[0] + block.count[0], block.slots[1] + block.count[1]}};
    }
    if (!alignment->strands[0].cut && !alignment->strands[1].cut)
        add_gap(alignment, gap, NULL);
}

/* The more heavy kernels lack a partner, the less a position in the alignment proves. */
static enum evidence weakest_to_trust(const struct alignment *alignment)
{
    size_t all = 0, extra = 0;

    for (size_t i = 0; i < alignment->count; i++) {
        const struct block *block = &alignment->blocks[i];
        int side = block_apart(block);

        for (size_t j = 0; j < block->count[side]; j++) {
            bool is_heavy = block->slots[side][j].kernel->nature == HEAVY;

            all += is_heavy;
            extra += is_heavy && block->relation == EXTRA;
        }
    }
    return extra == 0 ? BY_POSITION : 2 * extra <= all ? BY_MAKEUP : BY_NAME;
}

void blocks_read(struct alignment *alignment, const struct matching *matching)
{
    alignment->weakest = BY_POSITION;
    read_moves(alignment, matching);
    alignment->weakest = weakest_to_trust(alignment);
    if (alignment->weakest > BY_POSITION) {
        alignment->count = 0;
        read_moves(alignment, matching);
    }
}
