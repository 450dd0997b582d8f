#include "order.h"

#include "base/alloc.h"

struct item {
    const struct order *order; /* since qsort() passes no context */
    const struct cell *values;
    size_t number;
};

static void add_key(struct order *order, const struct stored_table *table, size_t column,
                    enum direction direction)
{
    if (column == NO_COLUMN)
        return;
    for (size_t i = 0; i < order->count; i++)
        if (order->keys[i].column == column)
            return;
    if (direction == DIRECTION_USUAL)
        direction =
            column_is_numeric(&table->schema.columns[column]) ? DIRECTION_DOWN : DIRECTION_UP;
    order->keys[order->count++] = (struct order_key){column, direction == DIRECTION_DOWN};
}

void order_init(struct order *order, const struct stored_table *table)
{
    *order = (struct order){.keys = alloc_zeroed(table->schema.column_count, sizeof *order->keys)};
    for (size_t i = 0; i < settings.sort.count; i++) {
        struct request request = request_of_sort(settings.sort.items[i]);

        add_key(order, table, request_find(&request, table), request.direction);
    }
    if (order->count)
        return;
    for (size_t i = 0; i < table->schema.sort_count; i++)
        add_key(order, table, schema_find(&table->schema, table->schema.sort[i]), DIRECTION_USUAL);
}

static int compare_items(const void *first, const void *second)
{
    const struct item *a = first, *b = second;

    for (size_t i = 0; i < a->order->count; i++) {
        int a_absent = a->values[i].type == CELL_ABSENT,
            b_absent = b->values[i].type == CELL_ABSENT;

        if (a_absent != b_absent)
            return a_absent - b_absent;

        int sign = a_absent ? 0 : cell_compare(a->values[i], b->values[i]);

        if (sign)
            return (sign > 0) != a->order->keys[i].descending ? 1 : -1;
    }
    return COMPARE(a->number, b->number);
}

size_t *order_items(const struct order *order, const struct cell *values, size_t count)
{
    struct item *items = alloc_zeroed(count, sizeof *items);
    size_t *numbers = alloc_zeroed(count, sizeof *numbers);

    for (size_t i = 0; i < count; i++)
        items[i] = (struct item){order, values + i * order->count, i};
    if (order->count)
        qsort(items, count, sizeof *items, compare_items);
    for (size_t i = 0; i < count; i++)
        numbers[i] = items[i].number;
    free(items);
    return numbers;
}

/* Orders `rows`, and keeps the present order of ties. */
static void order_some(const struct order *order, const struct stored_table *table, size_t *rows,
                       size_t count)
{
    struct cell *values = alloc_zeroed(count * order->count, sizeof *values);

    for (size_t i = 0; i < count; i++)
        for (size_t key = 0; key < order->count; key++)
            values[i * order->count + key] = stored_cell(table, rows[i], order->keys[key].column);

    size_t *places = order_items(order, values, count);

    for (size_t i = 0; i < count; i++)
        places[i] = rows[places[i]];
    memcpy(rows, places, count * sizeof *rows);
    free(places);
    free(values);
}

/* Rows are sorted a batch at a time, so that memory grows with the limit and not with the table. */
size_t *order_rows(const struct order *order, const struct stored_table *table, size_t limit)
{
    enum { SMALLEST_BATCH = 256 };
    size_t room = 2 * limit + SMALLEST_BATCH, count = 0;
    size_t *rows = alloc_zeroed(room, sizeof *rows);

    for (size_t row = 0; row < table->row_count; row++) {
        if (count == room) {
            order_some(order, table, rows, count);
            count = limit;
        }
        rows[count++] = row;
    }
    order_some(order, table, rows, count);
    return rows;
}
