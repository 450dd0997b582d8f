#include "table/cell_packing.h"

#include "base/alloc.h"
#include "base/error.h"

enum { TEXT_MEMORY = 8 << 20, RECENT_BYTES = 1 << 20 };

static packed_cell append(struct store *store, struct cell cell)
{
    if (store->count > INT32_MAX)
        die("the tables have more than 2^31 cells; select fewer rows with grep or jq");
    if (store->count == store->capacity) { /* Not zeroed, so that the spare half costs nothing. */
        store->capacity = 2 * store->capacity + 16;
        store->cells = alloc_resize(store->cells, store->capacity, sizeof *store->cells);
    }
    store->cells[store->count] = cell;
    return (packed_cell)(2 * store->count++);
}

void store_init(struct store *store)
{
    *store = (struct store){.texts.memory = TEXT_MEMORY};
    append(store, (struct cell){CELL_ABSENT});
}

static packed_cell pack_text(struct store *store, struct cell cell)
{
    if (store->recent.strings.size > RECENT_BYTES)
        intern_free(&store->recent);

    size_t known = store->recent.count;
    uint32_t id = intern_add(&store->recent, cell.type, cell_text(cell));

    if (id == known) {
        /* With its NUL, as the set has it. */
        struct text kept = {intern_text(&store->recent, id).data, (size_t)cell.size + 1};

        cell.integer = (int64_t)spill_buffer_put(&store->texts, kept);
        ALLOC_GROW(store->recent_cells, store->recent_capacity, known + 1);
        store->recent_cells[id] = append(store, cell);
    }
    return store->recent_cells[id];
}

packed_cell store_pack(struct store *store, struct cell cell)
{
    if (cell.type == CELL_ABSENT)
        return 0;
    if (cell.type == CELL_INT && cell.integer >= 0 && cell.integer <= INT32_MAX)
        return 2 * (packed_cell)cell.integer + 1;
    return cell_is_text(cell) ? pack_text(store, cell) : append(store, cell);
}

void store_seal(struct store *store)
{
    const char *mapped = spill_buffer_map(&store->texts);

    for (struct cell *cell = store->cells; cell < store->cells + store->count; cell++)
        if (cell_is_text(*cell))
            cell->data = mapped + cell->integer;
}

void store_free(struct store *store)
{
    free(store->cells);
    free(store->recent_cells);
    spill_buffer_free(&store->texts);
    intern_free(&store->recent);
}
