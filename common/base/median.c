#include "base/median.h"

#include <math.h>

static int compare_values(const void *first, const void *second)
{
    return COMPARE(*(const double *)first, *(const double *)second);
}

double median_of(double *values, size_t count)
{
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, compare_values);
    return (values[median_lower_place(count)] + values[median_upper_place(count)]) / 2;
}
