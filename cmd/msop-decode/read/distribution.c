#include "distribution.h"

#include <math.h>

#include "base/alloc.h"
#include "base/median.h"

void distribution_add(struct distribution *distribution, double value)
{
    ALLOC_GROW(distribution->values, distribution->capacity, distribution->count + 1);
    distribution->values[distribution->count++] = value;
}

void distribution_sort(struct distribution *distribution)
{
    double *values = distribution->values;
    double above_min = 0; /* Summed this way, equal values have exactly their own mean. */

    if (distribution->count == 0)
        return;
    distribution->median = median_of(values, distribution->count);
    distribution->min = values[0];
    distribution->max = values[distribution->count - 1];
    for (size_t i = 0; i < distribution->count; i++)
        above_min += values[i] - values[0];
    distribution->mean = values[0] + above_min / (double)distribution->count;
}

double distribution_quantile(const struct distribution *distribution, double share)
{
    const double *sorted = distribution->values;

    if (distribution->count == 0)
        return NAN;

    double place = share * (double)(distribution->count - 1);
    size_t below = (size_t)place, above = (size_t)ceil(place);

    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

uint32_t distributions_add(struct distributions *set, uint32_t scope, struct text name,
                           double value)
{
    uint32_t id = intern_add(&set->names, scope, name);

    if (id == set->count) {
        ALLOC_GROW(set->items, set->capacity, set->count + 1);
        set->items[set->count++] = (struct distribution){intern_text(&set->names, id), scope};
    }
    distribution_add(&set->items[id], value);
    return id;
}

void distributions_sort(struct distributions *set)
{
    for (size_t i = 0; i < set->count; i++)
        distribution_sort(&set->items[i]);
}

void distributions_free(struct distributions *set)
{
    for (size_t i = 0; i < set->count; i++)
        free(set->items[i].values);
    free(set->items);
    intern_free(&set->names);
    *set = (struct distributions){0};
}
