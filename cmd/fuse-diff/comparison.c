#include "comparison.h"

#include <math.h>

#include "base/alloc.h"

enum { MOST_CANDIDATES = 3, MOST_EXAMINED = 1000, WORK_LIMIT = 50000000 };

static const struct sequences *sequences_of(const struct comparison_side *side, enum unit unit)
{
    return &side->recording->by[unit].sequences;
}

static double heavy_kernels(const struct comparison_side *side, enum unit unit)
{
    const struct sequences *sequences = sequences_of(side, unit);

    return 1 +
           (sequences->count ? (double)sequence_mean(sequences->items, HEAVY_KERNELS).count : 0);
}

/* A side without layers may be one block or a whole model, so take the unit nearer its size. */
static enum unit choose_unit(const struct comparison_side *side,
                             const struct comparison_side *other)
{
    if (!sequences_of(side, UNIT_LAYER)->count)
        return UNIT_STEP;
    if (sequences_of(other, UNIT_LAYER)->count)
        return UNIT_LAYER;

    double size = heavy_kernels(other, UNIT_STEP);

    return fabs(log(heavy_kernels(side, UNIT_LAYER) / size)) <
                   fabs(log(heavy_kernels(side, UNIT_STEP) / size))
               ? UNIT_LAYER
               : UNIT_STEP;
}

static struct alignment align_pair(const struct comparison *comparison,
                                   const struct sequence *const pair[SIDE_COUNT])
{
    return align(pair[SIDE_A], pair[SIDE_B],
                 comparison->of[SIDE_A].unit == UNIT_LAYER &&
                     comparison->of[SIDE_B].unit == UNIT_LAYER);
}

/* Those that are at least half as common, and half as long, as the commonest. */
static size_t candidate_count(const struct sequences *sequences)
{
    const struct sequence *items = sequences->items;
    size_t count = sequences->count > 0;

    while (count < sequences->count && count < MOST_CANDIDATES &&
           2 * items[count].repeats >= items->repeats && 2 * items[count].length >= items->length)
        count++;
    return count;
}

static int64_t kernels_without_partner(const struct alignment *alignment)
{
    size_t count = 0;

    for (size_t i = 0; i < alignment->count; i++)
        if (alignment->blocks[i].relation != PAIRED)
            count += alignment->blocks[i].count[SIDE_A] + alignment->blocks[i].count[SIDE_B];
    return (int64_t)count;
}

/* Neither key depends on which side is which. */
static struct sort_key rank_of_pair(const struct alignment *alignment,
                                    const struct sequence *const pair[SIDE_COUNT], size_t places)
{
    int64_t rarity = (int64_t)places << 40,
            age = (int64_t)(pair[SIDE_A]->order + pair[SIDE_B]->order);

    return (struct sort_key){kernels_without_partner(alignment), rarity + age};
}

/* A model may alternate between kinds of layer, so take the pair that differs least. */
static void choose_typical(struct comparison *comparison)
{
    const struct sequences *a = comparison->of[SIDE_A].sequences,
                           *b = comparison->of[SIDE_B].sequences;
    struct sort_key best = {INT64_MAX, 0};

    for (size_t i = 0; i < candidate_count(a); i++) {
        for (size_t j = 0; j < candidate_count(b) && best.major; j++) {
            const struct sequence *const pair[] = {&a->items[i], &b->items[j]};
            struct alignment alignment = align_pair(comparison, pair);
            struct sort_key rank = rank_of_pair(&alignment, pair, i + j);

            if (!sort_key_before(rank, best)) {
                alignment_free(&alignment);
                continue;
            }
            alignment_free(&comparison->alignment);
            comparison->alignment = alignment;
            comparison->of[SIDE_A].typical = pair[SIDE_A];
            comparison->of[SIDE_B].typical = pair[SIDE_B];
            best = rank;
        }
    }
}

/* Blocks are alike if their kernels are, whatever variant of a heavy kernel a library picked. */
static struct text key_of(struct buffer *key, const struct block *block)
{
    key->size = 0;
    buffer_add_bytes(key, block->count, sizeof block->count);
    for (int side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < block->count[side]; i++) {
            const struct kernel *kernel = block->slots[side][i].kernel;

            buffer_add_bytes(key, kernel->nature == HEAVY ? &kernel->class_id : &kernel->role_id,
                             sizeof(uint32_t));
        }
    }
    return buffer_text(key);
}

/* How many more launches the one side has for it in the typical group. */
static int64_t mismatch_launches(const struct mismatch *mismatch)
{
    const struct block *block = mismatch->block;
    int apart = block_apart(block);

    return mismatch->sites * (int64_t)(block->count[apart] - block->count[!apart]);
}

static bool mismatch_is_fusion(const struct mismatch *mismatch)
{
    return mismatch->block->relation == FUSION || mismatch->block->relation == MERGED;
}

static int most_telling_first(const void *first, const void *second)
{
    const struct mismatch *a = first, *b = second;

    if (mismatch_is_fusion(a) != mismatch_is_fusion(b))
        return mismatch_is_fusion(a) ? -1 : 1;
    if (mismatch_launches(a) != mismatch_launches(b))
        return mismatch_launches(a) > mismatch_launches(b) ? -1 : 1;
    return a->block < b->block ? -1 : 1;
}

/* Its place in `keys`, which is that of its mismatch. */
static uint32_t add_key(struct comparison *comparison, const struct block *block)
{
    return intern_add(&comparison->keys, block->relation, key_of(&comparison->key, block));
}

static void gather_mismatches(struct comparison *comparison)
{
    struct block *blocks = comparison->alignment.blocks;
    size_t count = comparison->alignment.count;
    struct mismatch *mismatches = comparison->mismatches =
        alloc_zeroed(count + 1, sizeof *mismatches);

    for (size_t i = 0; i < count; i++) {
        if (blocks[i].relation == PAIRED)
            continue;

        struct mismatch *mismatch = &mismatches[add_key(comparison, &blocks[i])];

        if (mismatch->sites++ == 0)
            mismatch->block = &blocks[i];
    }
    comparison->mismatch_count = comparison->keys.count;
    qsort(mismatches, comparison->mismatch_count, sizeof *mismatches, most_telling_first);

    /* The keys are added afresh, in the new order. */
    intern_free(&comparison->keys);
    for (size_t i = 0; i < comparison->mismatch_count; i++) {
        add_key(comparison, mismatches[i].block);
        comparison->fusion_count += mismatch_is_fusion(&mismatches[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (blocks[i].relation != PAIRED)
            blocks[i].finding = add_key(comparison, &blocks[i]) + 1;
}

static void count_site(struct recurrence *recurrence, const struct sequence *sequence,
                       const struct slot *slots, size_t count)
{
    if (recurrence->latest != sequence)
        recurrence->groups += sequence->repeats;
    recurrence->latest = sequence;
    recurrence->sites += sequence->repeats;
    for (size_t i = 0; i < count; i++) {
        number_add(&recurrence->ns, slots[i].ns);
        recurrence->net_ns += slots[i].net_ns;
    }
}

static bool have_same_roles(const struct sequence *a, const struct sequence *b)
{
    if (a->cut || b->cut || a->length != b->length)
        return false;
    for (size_t i = 0; i < a->length; i++)
        if (a->slots[i].kernel->role_id != b->slots[i].kernel->role_id)
            return false;
    return true;
}

/* Whether the other side has the same sequence, in the same share of its groups. */
static bool has_twin(const struct comparison *comparison, int side, const struct sequence *sequence)
{
    const struct sequences *own = comparison->of[side].sequences,
                           *other = comparison->of[!side].sequences;

    for (size_t i = 0; i < other->count && i < MOST_EXAMINED; i++)
        if (have_same_roles(sequence, &other->items[i]))
            return (double)sequence->repeats * (double)other->repeats ==
                   (double)other->items[i].repeats * (double)own->repeats;
    return false;
}

static void count_recurrences(struct comparison *comparison, int side,
                              const struct sequence *sequence, const struct alignment *alignment)
{
    size_t extra = 0, covered = 0;

    for (size_t i = 0; i < alignment->count; i++) {
        const struct block *block = &alignment->blocks[i];
        uint32_t id =
            intern_find(&comparison->keys, block->relation, key_of(&comparison->key, block));

        if (block->relation == EXTRA)
            extra += block->count[side];
        if (block->relation == PAIRED || id != INTERN_NONE)
            covered += block->count[side];
        if (id != INTERN_NONE && block->count[side])
            count_site(&comparison->mismatches[id].on[side], sequence, block->slots[side],
                       block->count[side]);
    }
    if (covered < sequence->length && has_twin(comparison, side, sequence))
        covered = sequence->length;
    comparison->of[side].covered += (int64_t)covered * sequence->repeats;
    comparison->of[side].examined += sequence->repeats;
    if (2 * extra <= sequence->length)
        comparison->of[side].matched += sequence->repeats;
}

/* Aligns each of a side's sequences, commonest first, with the other side's typical one. */
static void follow_mismatches(struct comparison *comparison, int side)
{
    const struct sequences *sequences = comparison->of[side].sequences;
    const struct sequence *pair[] = {comparison->of[SIDE_A].typical,
                                     comparison->of[SIDE_B].typical};
    int64_t work = 0;

    count_recurrences(comparison, side, comparison->of[side].typical, &comparison->alignment);
    for (size_t i = 0; i < sequences->count && i < MOST_EXAMINED && work < WORK_LIMIT; i++) {
        pair[side] = &sequences->items[i];
        if (pair[side] == comparison->of[side].typical)
            continue;

        struct alignment alignment = align_pair(comparison, pair);

        count_recurrences(comparison, side, pair[side], &alignment);
        work += alignment.work;
        alignment_free(&alignment);
    }
}

void comparison_make(struct comparison *comparison, const struct sides *sides,
                     struct recording recordings[SIDE_COUNT], bool whole_step)
{
    *comparison = (struct comparison){sides};
    for (int side = 0; side < SIDE_COUNT; side++) {
        comparison->of[side] =
            (struct comparison_side){.metadata = &sides->of[side], .recording = &recordings[side]};
        kernels_link(&recordings[side].kernels, &comparison->ids);
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        struct comparison_side *own = &comparison->of[side];

        own->unit = whole_step ? UNIT_STEP : choose_unit(own, &comparison->of[!side]);
        own->sequences = sequences_of(own, own->unit);
    }
    choose_typical(comparison);
    if (!comparison->of[SIDE_A].typical)
        return;
    gather_mismatches(comparison);
    follow_mismatches(comparison, SIDE_A);
    follow_mismatches(comparison, SIDE_B);
}
