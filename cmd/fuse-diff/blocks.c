#include "blocks.h"

#include <math.h>

#include "base/alloc.h"
#include "primitives.h"

struct reading {
    struct alignment *alignment;
    const int64_t *repeats;
    enum evidence weakest; /* that is accepted */
};

static const struct kernel *kernel_at(const struct alignment *alignment, int side, size_t at)
{
    return alignment->strands[side].slots[at].kernel;
}

static void add_block(struct alignment *alignment, struct block block)
{
    ALLOC_GROW(alignment->blocks, alignment->capacity, alignment->count + 1);
    alignment->blocks[alignment->count++] = block;
}

static double mean_ns(const struct reading *reading, int side, size_t at)
{
    return (double)reading->alignment->strands[side].slots[at].net_ns /
           (double)reading->repeats[side];
}

/* The same kernel for the same time on both sides: neither does anything more than the other. */
static bool is_settled(const struct reading *reading, const struct block *block)
{
    double a = mean_ns(reading, 0, block->start[0]), b = mean_ns(reading, 1, block->start[1]);

    return block->relation == PAIRED && fabs(a - b) <= 0.1 * fmax(a, b) &&
           text_equal(kernel_at(reading->alignment, 0, block->start[0])->name,
                      kernel_at(reading->alignment, 1, block->start[1])->name);
}

static bool multiplies_matrices(const struct kernel *kernel)
{
    return (text_is(kernel->class, "gemm") || text_is(kernel->class, "moe_gemm")) &&
           !(kernel->primitives & DOES_REDUCE);
}

/* Whether the unpaired kernel at `at` shares in the work of the block's kernel at `neighbour`. */
static bool belongs(const struct reading *reading, const struct block *block, int side, size_t at,
                    size_t neighbour)
{
    const struct kernel *kernel = kernel_at(reading->alignment, side, at);
    const struct kernel *beside = kernel_at(reading->alignment, side, neighbour);
    const struct kernel *single = kernel_at(reading->alignment, !side, block->start[!side]);

    if (block->count[!side] != 1 || kernel->class_id != beside->class_id ||
        kernel->class_id != single->class_id ||
        (kernel->nature != HEAVY && kernel->nature != SPECIAL))
        return false;
    if (multiplies_matrices(kernel))
        return reading->weakest <= BY_POSITION && !is_settled(reading, block);
    return kernel->stem_id != beside->stem_id;
}

static void widen(const struct reading *reading, struct block *block, int side)
{
    const struct slot *slots = block_slots(reading->alignment, block, side);
    size_t multiplies = 0;

    block->count[side]++;
    if (block->relation == FUSION)
        return;
    for (size_t i = 0; i < block->count[side]; i++)
        multiplies += multiplies_matrices(slots[i].kernel);
    block->relation = multiplies > 1 ? MERGED : SPLIT;
    block->evidence = BY_POSITION;
}

/* Either neighbour may be NULL. */
static void give_to_neighbours(const struct reading *reading, struct block *gap, int side,
                               struct block *before, struct block *after)
{
    while (before && gap->count[side] &&
           belongs(reading, before, side, gap->start[side], gap->start[side] - 1)) {
        widen(reading, before, side);
        gap->start[side]++;
        gap->count[side]--;
    }
    while (after && gap->count[side] &&
           belongs(reading, after, side, after->start[side] - 1, after->start[side])) {
        after->start[side]--;
        widen(reading, after, side);
        gap->count[side]--;
    }
}

/* Plain arithmetic against at most half as many kernels whose names do not say what they do. */
static bool is_unnamed_fusion(const struct alignment *alignment, const struct block *gap)
{
    int apart = block_apart(gap);
    size_t computing = 0;

    for (size_t i = 0; i < gap->count[!apart]; i++) {
        const struct kernel *kernel = block_slots(alignment, gap, !apart)[i].kernel;

        if (kernel->nature != OPAQUE || (kernel->primitives && !text_is(kernel->class, "foreach")))
            return false;
    }
    for (size_t i = 0; i < gap->count[apart]; i++) {
        const struct kernel *kernel = block_slots(alignment, gap, apart)[i].kernel;

        if (kernel->nature == HEAVY || text_is(kernel->class, "collective"))
            return false;
        computing += kernel->nature == GENERIC;
    }
    return gap->count[!apart] && computing >= 2 * gap->count[!apart];
}

/* `after` is the block that is about to follow the gap, or NULL. */
static void add_gap(const struct reading *reading, struct block gap, struct block *after)
{
    struct alignment *alignment = reading->alignment;
    struct block *before = alignment->count ? &alignment->blocks[alignment->count - 1] : NULL;

    give_to_neighbours(reading, &gap, 0, before, after);
    give_to_neighbours(reading, &gap, 1, before, after);
    if (reading->weakest <= BY_POSITION && is_unnamed_fusion(alignment, &gap)) {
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

static struct block block_of_move(const struct alignment *alignment, struct move move,
                                  const struct block *gap)
{
    struct block block = {
        .start = {gap->start[0] + gap->count[0], gap->start[1] + gap->count[1]},
        .count = {move.count[0], move.count[1]},
    };
    int apart = block_apart(&block);

    if (block.count[!apart] == 0) {
        block.relation = EXTRA;
    } else if (block.count[apart] > 1) {
        block.relation = FUSION;
        block.evidence =
            evidence_of_fusion(block_slots(alignment, &block, !apart)->kernel,
                               block_slots(alignment, &block, apart), block.count[apart]);
    }
    return block;
}

static void read_moves(const struct reading *reading, const struct matching *matching, bool cut)
{
    struct alignment *alignment = reading->alignment;
    struct block gap = {.relation = EXTRA};

    for (size_t i = 0; i < matching->count; i++) {
        struct block block = block_of_move(alignment, matching->moves[i], &gap);

        if (block.relation == EXTRA ||
            (block.relation == FUSION && block.evidence < reading->weakest)) {
            gap.count[0] += block.count[0];
            gap.count[1] += block.count[1];
            continue;
        }
        add_gap(reading, gap, &block);
        add_block(alignment, block);
        gap = (struct block){
            .relation = EXTRA,
            .start = {block.start[0] + block.count[0], block.start[1] + block.count[1]}};
    }
    if (!cut)
        add_gap(reading, gap, NULL);
}

/* The more heavy kernels lack a partner, the less a position in the alignment proves. */
static enum evidence weakest_to_trust(const struct alignment *alignment)
{
    size_t all = 0, extra = 0;

    for (size_t i = 0; i < alignment->count; i++) {
        const struct block *block = &alignment->blocks[i];
        int side = block_apart(block);

        for (size_t j = 0; j < block->count[side]; j++) {
            bool is_heavy = block_slots(alignment, block, side)[j].kernel->nature == HEAVY;

            all += is_heavy;
            extra += is_heavy && block->relation == EXTRA;
        }
    }
    return extra == 0 ? BY_POSITION : 2 * extra <= all ? BY_MAKEUP : BY_NAME;
}

void blocks_read(struct alignment *alignment, const struct matching *matching,
                 const int64_t repeats[2], bool cut)
{
    struct reading reading = {alignment, repeats, BY_POSITION};

    read_moves(&reading, matching, cut);
    reading.weakest = weakest_to_trust(alignment);
    if (reading.weakest > BY_POSITION) {
        alignment->count = 0;
        read_moves(&reading, matching, cut);
    }
}
