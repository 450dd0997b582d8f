#include "spreads.h"

#include <math.h>

#include "base/alloc.h"

uint32_t spreads_add(struct spreads *spreads, uint32_t scope, struct text name, double value)
{
    uint32_t id = intern_add(&spreads->names, scope, name);

    if (id == spreads->count) {
        ALLOC_GROW(spreads->items, spreads->capacity, spreads->count + 1);
        spreads->items[spreads->count++] = (struct spread){intern_text(&spreads->names, id), scope};
    }

    struct spread *spread = &spreads->items[id];

    ALLOC_GROW(spread->values, spread->capacity, spread->count + 1);
    spread->values[spread->count++] = value;
    return id;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return COMPARE(a, b);
}

void sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
}

double quantile(const double *sorted, size_t count, double share)
{
    double place = share * (double)(count - 1);
    size_t below = (size_t)place, above = (size_t)ceil(place);

    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

void spreads_settle(struct spreads *spreads)
{
    for (size_t i = 0; i < spreads->count; i++) {
        struct spread *spread = &spreads->items[i];
        double *values = spread->values;

        sort_values(values, spread->count);
        spread->min = values[0];
        spread->median = quantile(values, spread->count, 0.5);
        spread->max = values[spread->count - 1];
    }
}

double spread_mean(const struct spread *spread)
{
    double sum = 0;

    for (size_t i = 0; i < spread->count; i++)
        sum += spread->values[i];
    return sum / (double)spread->count;
}

void spreads_free(struct spreads *spreads)
{
    for (size_t i = 0; i < spreads->count; i++)
        free(spreads->items[i].values);
    free(spreads->items);
    intern_free(&spreads->names);
}

double seven_digits(double value)
{
    double scale = pow(10, 6 - floor(log10(fabs(value))));

    return isnormal(scale) && scale >= 1 ? round(value * scale) / scale : value;
}
