#include "match.h"

#include "base/alloc.h"
#include "primitives.h"

/*
 * Heavy kernels outweigh all else. A fusion gains more than pairing its core alone could, and less
 * than pairing each of its kernels would, so that it never takes a kernel that has a partner.
 */
enum { HEAVY_GAIN = 16, LIGHT_GAIN = 4, LOOSE_GAIN = 3, MEMBER_GAIN = 2 };
enum { SCORE_ROWS = LONGEST_FUSION + 1, MEMO_WAYS = 16 };

/* Long strands repeat themselves, so the same question comes up again and again. */
struct memo {
    const struct kernel *fused;
    uint32_t lengths;
};

struct grid {
    const struct sequence *strands;
    size_t width;
    int32_t *scores;    /* the best for what lies from a cell on; only the latest rows */
    struct move *moves; /* how that begins */
    struct memo *memos[2];
};

struct choice {
    struct move move;
    int32_t score;
};

/* For kernels that two libraries' names put in different classes. */
static bool do_the_same(const struct kernel *a, const struct kernel *b)
{
    if (a->nature == HEAVY || b->nature == HEAVY)
        return false;
    if (a->nature == OPAQUE || b->nature == OPAQUE || a->primitives & DOES_RELU ||
        b->primitives & DOES_RELU)
        return a->primitives & b->primitives; /* PyTorch's ReLU is a clamp. */
    return a->op_id == b->op_id && a->op.size && a->primitives == b->primitives;
}

/* 0 if they cannot be paired. */
static int32_t pair_gain(const struct kernel *a, const struct kernel *b)
{
    if (a->class_id != b->class_id)
        return do_the_same(a, b) ? LOOSE_GAIN : 0;
    if (kernel_is_plain(a) && a->primitives && b->primitives && !(a->primitives & b->primitives))
        return 0;

    int32_t similarity =
        (a->stem_id == b->stem_id) + (a->op_id == b->op_id && a->primitives == b->primitives);

    if (a->nature != HEAVY)
        return LIGHT_GAIN + similarity;
    return ((a->primitives ^ b->primitives) & DOES_REDUCE ? HEAVY_GAIN / 2 : HEAVY_GAIN) +
           similarity;
}

static int32_t fusion_gain(const struct kernel *fused, size_t length)
{
    return (fused->nature == HEAVY ? HEAVY_GAIN : LIGHT_GAIN) +
           MEMBER_GAIN * (int32_t)(length - 1) + 1;
}

static int32_t *score_at(const struct grid *grid, size_t i, size_t j)
{
    return &grid->scores[i % SCORE_ROWS * grid->width + j];
}

/* Of moves that score alike, the first to be considered stays. */
static void consider(const struct grid *grid, const size_t at[2], struct move move, int32_t gain,
                     struct choice *best)
{
    int32_t score = gain + *score_at(grid, at[0] + move.count[0], at[1] + move.count[1]);

    if (score > best->score)
        *best = (struct choice){move, score};
}

static void consider_fusions(const struct grid *grid, const size_t at[2], int apart,
                             struct choice *best)
{
    const struct kernel *fused = grid->strands[!apart].slots[at[!apart]].kernel;
    const struct sequence *strand = &grid->strands[apart];

    if (kernel_is_plain(fused))
        return;

    struct memo *memo = &grid->memos[apart][at[apart] * MEMO_WAYS + fused->role_id % MEMO_WAYS];

    if (!memo->fused || memo->fused->role_id != fused->role_id)
        *memo = (struct memo){
            fused, fusible_lengths(fused, strand->slots + at[apart], strand->length - at[apart])};
    for (uint8_t length = 2; length <= LONGEST_FUSION && memo->lengths >> length; length++) {
        struct move move = {{1, 1}};

        move.count[apart] = length;
        if (memo->lengths >> length & 1)
            consider(grid, at, move, fusion_gain(fused, length), best);
    }
}

static void fill_cell(const struct grid *grid, const size_t at[2])
{
    const struct sequence *strands = grid->strands;
    bool more[2] = {at[0] < strands[0].length, at[1] < strands[1].length};
    struct choice best = {.score = more[0] || more[1] ? -1 : 0};

    if (more[0] && more[1]) {
        int32_t gain = pair_gain(strands[0].slots[at[0]].kernel, strands[1].slots[at[1]].kernel);

        if (gain)
            consider(grid, at, (struct move){{1, 1}}, gain, &best);
        consider_fusions(grid, at, 0, &best);
        consider_fusions(grid, at, 1, &best);
    }
    if (more[0])
        consider(grid, at, (struct move){{1, 0}}, 0, &best);
    if (more[1])
        consider(grid, at, (struct move){{0, 1}}, 0, &best);
    *score_at(grid, at[0], at[1]) = best.score;
    grid->moves[at[0] * grid->width + at[1]] = best.move;
}

static struct matching trace_moves(const struct grid *grid)
{
    size_t rows = grid->strands[0].length, columns = grid->strands[1].length;
    struct matching matching = {.moves = alloc_zeroed(rows + columns + 1, sizeof(struct move)),
                                .score = *score_at(grid, 0, 0)};

    for (size_t i = 0, j = 0; i < rows || j < columns;) {
        struct move move = grid->moves[i * grid->width + j];

        matching.moves[matching.count++] = move;
        i += move.count[0];
        j += move.count[1];
    }
    return matching;
}

struct matching match_strands(const struct sequence strands[2])
{
    size_t height = strands[0].length + 1, width = strands[1].length + 1;
    struct grid grid = {
        .strands = strands,
        .width = width,
        .scores = alloc_zeroed(SCORE_ROWS * width, sizeof(int32_t)),
        .moves = alloc_zeroed(height * width, sizeof(struct move)),
        .memos = {alloc_zeroed(height * MEMO_WAYS, sizeof(struct memo)),
                  alloc_zeroed(width * MEMO_WAYS, sizeof(struct memo))},
    };

    for (size_t i = height; i--;)
        for (size_t j = width; j--;)
            fill_cell(&grid, (size_t[]){i, j});

    struct matching matching = trace_moves(&grid);

    free(grid.scores);
    free(grid.moves);
    free(grid.memos[0]);
    free(grid.memos[1]);
    return matching;
}
