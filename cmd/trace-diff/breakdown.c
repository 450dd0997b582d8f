#include "breakdown.h"

#include <math.h>

enum { STEPS_TO_SHOW_NOISE = 3, STEPS_TO_SHOW_AN_ODD_ONE = 4 };

static const double least_ratio = 1.1, least_share_of_step = 0.005;

const char *const status_names[] = {"slower", "faster", "similar", "a_only", "b_only"};

bool breakdown_set_apart(struct buffer *key, const struct cell *cell)
{
    enum role role = cell->traits.of[TRAIT_ROLE];

    if (role != ROLE_KERNEL)
        json_add_string(key,
                        role == ROLE_COPY ? TEXT("(copies and fills)") : TEXT("(collectives)"));
    return role != ROLE_KERNEL;
}

static uint32_t find_row(struct breakdown *breakdown, struct text key, enum role role)
{
    uint32_t id = intern_add(&breakdown->keys, 0, key);

    if (id == breakdown->count) {
        ALLOC_GROW(breakdown->rows, breakdown->capacity, breakdown->count + 1);
        breakdown->rows[breakdown->count++] =
            (struct row){intern_text(&breakdown->keys, id), id, role};
    }
    return id;
}

static void gather(struct breakdown *breakdown, size_t side, const struct ledger *ledger,
                   struct grouping grouping)
{
    const struct cube *cube = &ledger->cubes[grouping.cube];
    uint32_t *row_of_cell = alloc_zeroed(cube->count, sizeof *row_of_cell);
    struct buffer key = {0};

    for (size_t i = 0; i < cube->count; i++) {
        const struct cell *cell = &cube->cells[i];

        key.size = 0;
        row_of_cell[i] = NO_ROW;
        if (ledger_counts(ledger, cell) && grouping.add_key(&key, ledger, cell, grouping.context)) {
            row_of_cell[i] = find_row(breakdown, buffer_text(&key), cell->traits.of[TRAIT_ROLE]);
            amount_add(&breakdown->rows[row_of_cell[i]].of[side].amount, cell->amount);
        }
    }
    breakdown->row_of_cell[side] = row_of_cell;
    buffer_free(&key);
}

static void close_step(struct tally *tally)
{
    if (tally->step_ns) {
        spread_add(&tally->steps, tally->step_net_ns);
        spread_add(&tally->summed, tally->step_ns);
    }
    tally->step_ns = tally->step_net_ns = 0;
}

/* In the steps that it lacks, it took no time. A spread remembers only its two least values. */
static void fill_steps(struct spread *spread, int64_t steps)
{
    for (int i = 0; i < 2 && spread->count < steps; i++)
        spread_add(spread, 0);
    spread->count = steps;
}

static void measure_steps(struct breakdown *breakdown, size_t side, struct ledger *ledger)
{
    struct spool *log = &ledger->cubes[breakdown->cube].log;

    spool_rewind(log);
    for (const struct spool_item *item; (item = spool_next(log));) {
        const struct step_time *time = (const void *)item->bytes;
        uint32_t row = breakdown->row_of_cell[side][time->cell];

        if (row == NO_ROW)
            continue;

        struct tally *tally = &breakdown->rows[row].of[side];

        if (time->step != tally->step)
            close_step(tally);
        tally->step = time->step;
        tally->step_ns += time->ns;
        tally->step_net_ns += time->net_ns;
    }
    for (size_t i = 0; i < breakdown->count; i++) {
        close_step(&breakdown->rows[i].of[side]);
        fill_steps(&breakdown->rows[i].of[side].summed, ledger->side->steps);
    }
}

/* Work that both runs have in only some steps is judged by those, or its zeros would overlap. */
static void fill_unless_periodic(struct row *row, const struct sides *sides)
{
    if (row->of[SIDE_A].steps.count < sides->of[SIDE_A].steps &&
        row->of[SIDE_B].steps.count < sides->of[SIDE_B].steps)
        return;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        fill_steps(&row->of[side].steps, sides->of[side].steps);
}

/* An extreme step is odd if it lies further from the next than the rest do from each other. */
static struct spread without_odd_steps(struct spread spread)
{
    if (spread.count < STEPS_TO_SHOW_AN_ODD_ONE)
        return spread;

    int64_t rest = number_max(spread.second_most - spread.second_least, spread.second_least / 10);

    if (spread.second_least - spread.least > rest)
        spread.least = spread.second_least;
    if (spread.most - spread.second_most > rest)
        spread.most = spread.second_most;
    return spread;
}

bool spreads_overlap(const struct spread *a, const struct spread *b)
{
    bool b_is_longer = spread_mean(b) > spread_mean(a);

    return a->count >= STEPS_TO_SHOW_NOISE && b->count >= STEPS_TO_SHOW_NOISE &&
           without_odd_steps(b_is_longer ? *b : *a).least <=
               without_odd_steps(b_is_longer ? *a : *b).most;
}

static enum status status_of(const struct row *row)
{
    const struct tally *a = &row->of[SIDE_A], *b = &row->of[SIDE_B];

    if (!a->amount.count || !b->amount.count)
        return a->amount.count ? A_ONLY : B_ONLY;
    if (fmax(a->ns_per_step, b->ns_per_step) <=
            least_ratio * fmin(a->ns_per_step, b->ns_per_step) ||
        !row->matters || spreads_overlap(&a->steps, &b->steps))
        return SIMILAR;
    return row->gap > 0 ? SLOWER : FASTER;
}

void row_judge(struct row *row, double whole_ns)
{
    row->gap = row->of[SIDE_B].ns_per_step - row->of[SIDE_A].ns_per_step;
    row->matters = fabs(row->gap) > least_share_of_step * whole_ns;
    row->status = status_of(row);
}

/*
 * Net time also falls when other work comes to run beside a kernel, or when a GPU is missing. So a
 * status stands only if the row's own time on the average GPU bears it out.
 */
static void check_own_time(struct row *row, const struct comparison *comparison)
{
    double own[SIDE_COUNT];

    for (size_t side = 0; side < SIDE_COUNT; side++) {
        struct amount amount = row->of[side].amount;

        own[side] = comparison_per_step(comparison, side, amount.ns - amount.waited_ns) /
                    (double)number_max(comparison->workers[side], 1);
    }

    double longer = own[row->gap > 0 ? SIDE_B : SIDE_A],
           shorter = own[row->gap > 0 ? SIDE_A : SIDE_B];

    row->is_ambiguous = longer <= shorter;
    if (!row_is_one_sided(row) && longer <= least_ratio * shorter)
        row->status = SIMILAR;
}

static void judge(struct breakdown *breakdown, const struct comparison *comparison)
{
    double kernel_ns = 0;

    for (size_t side = 0; side < SIDE_COUNT; side++)
        kernel_ns =
            fmax(kernel_ns, comparison_per_step(comparison, side,
                                                amount_net(comparison->ledgers[side].kernels)));
    for (size_t i = 0; i < breakdown->count; i++) {
        struct row *row = &breakdown->rows[i];

        for (size_t side = 0; side < SIDE_COUNT; side++)
            row->of[side].ns_per_step =
                comparison_per_step(comparison, side, amount_net(row->of[side].amount));
        if (comparison->sides.by_step)
            fill_unless_periodic(row, &comparison->sides);
        row_judge(row, kernel_ns);
        check_own_time(row, comparison);
    }
}

int rows_compare(const void *first, const void *second)
{
    const struct row *a = first, *b = second;

    if (fabs(a->gap) != fabs(b->gap))
        return fabs(a->gap) > fabs(b->gap) ? -1 : 1;
    if (a->of[SIDE_A].amount.ns != b->of[SIDE_A].amount.ns)
        return a->of[SIDE_A].amount.ns > b->of[SIDE_A].amount.ns ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

static void put_in_order(struct breakdown *breakdown, const struct comparison *comparison)
{
    uint32_t *places = alloc_zeroed(breakdown->count, sizeof *places);

    if (breakdown->count)
        qsort(breakdown->rows, breakdown->count, sizeof *breakdown->rows, rows_compare);
    for (uint32_t i = 0; i < breakdown->count; i++)
        places[breakdown->rows[i].id] = i;
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        uint32_t *row_of_cell = breakdown->row_of_cell[side];

        for (size_t i = 0; i < comparison->ledgers[side].cubes[breakdown->cube].count; i++)
            if (row_of_cell[i] != NO_ROW)
                row_of_cell[i] = places[row_of_cell[i]];
    }
    free(places);
}

void breakdown_make(struct breakdown *breakdown, struct comparison *comparison,
                    struct grouping grouping)
{
    *breakdown = (struct breakdown){.cube = grouping.cube};
    for (size_t side = 0; side < SIDE_COUNT; side++)
        gather(breakdown, side, &comparison->ledgers[side], grouping);
    for (size_t side = 0; side < SIDE_COUNT && comparison->sides.by_step; side++)
        measure_steps(breakdown, side, &comparison->ledgers[side]);
    judge(breakdown, comparison);
    put_in_order(breakdown, comparison);
}

void breakdown_free(struct breakdown *breakdown)
{
    for (size_t side = 0; side < SIDE_COUNT; side++)
        free(breakdown->row_of_cell[side]);
    free(breakdown->rows);
    intern_free(&breakdown->keys);
}
