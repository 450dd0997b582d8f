#include "cube.h"

#include "base/alloc.h"

void cube_init(struct cube *cube, uint32_t traits, size_t memory)
{
    *cube = (struct cube){.traits = traits, .unsorted_log = sorter_new(memory)};
    spool_init(&cube->log, memory);
}

static struct text as_key(const struct traits *traits)
{
    return (struct text){(const char *)traits, sizeof *traits};
}

/* Detail goes first, and the fields of --by only when that has not been enough. */
static void blur(struct cube *cube, struct traits *traits)
{
    size_t end = cube->count < 2 * CELL_LIMIT ? TRAIT_BY : TRAIT_COUNT;

    for (size_t trait = TRAIT_NAME; trait < end; trait++) {
        if (traits->of[trait] != STRING_ABSENT) {
            traits->of[trait] = STRING_OTHERS;
            cube->overflowed = true;
        }
    }
}

uint32_t cube_find(struct cube *cube, const struct traits *all)
{
    struct traits traits;

    for (size_t trait = 0; trait < TRAIT_COUNT; trait++)
        traits.of[trait] = cube->traits & TRAIT_BIT(trait) ? all->of[trait] : 0;
    if (cube->count >= CELL_LIMIT && intern_find(&cube->keys, 0, as_key(&traits)) == INTERN_NONE)
        blur(cube, &traits);

    uint32_t index = intern_add(&cube->keys, 0, as_key(&traits));

    if (index == cube->count) {
        ALLOC_GROW(cube->cells, cube->capacity, cube->count + 1);
        cube->cells[cube->count++].traits = traits;
    }
    return index;
}

/* Steps nearly always come in order, but those of several processes interleave; hence the sort. */
static void log_step(struct cube *cube, size_t index)
{
    struct cell *cell = &cube->cells[index];
    struct step_time time = {cell->step, cell->step_ns, cell->step_net_ns, index};

    if (time.ns)
        memcpy(sorter_add(cube->unsorted_log, (struct sort_key){time.step}, sizeof time), &time,
               sizeof time);
    cell->step_ns = cell->step_net_ns = 0;
}

void cube_add(struct cube *cube, uint32_t index, int64_t step, struct amount amount)
{
    struct cell *cell = &cube->cells[index];

    amount_add(&cell->amount, amount);
    if (cell->traits.of[TRAIT_SCOPE] == SCOPE_STEP) {
        if (step != cell->step)
            log_step(cube, index);
        cell->step = step;
        cell->step_ns += amount.ns;
        cell->step_net_ns += amount_net(amount);
    }
}

void cube_finish(struct cube *cube)
{
    for (size_t i = 0; i < cube->count; i++)
        log_step(cube, i);
    for (const struct sorted_item *item; (item = sorter_next(cube->unsorted_log));)
        memcpy(spool_add(&cube->log, sizeof(struct step_time)), item->bytes,
               sizeof(struct step_time));
    sorter_free(cube->unsorted_log);
    intern_free(&cube->keys);
}

void cube_free(struct cube *cube)
{
    free(cube->cells);
    spool_free(&cube->log);
}
