#include "outliers.h"

#include "base/alloc.h"
#include "spreads.h"

/* The vendor flags whatever is this many standard deviations worse than the mean: ln 1.5. */
#define VENDOR_DEVIATIONS 0.4055

/* That flags some of any values that differ at all, so an outlier must be this much worse too. */
#define LEAST_EXCESS 0.10 /* as a share of the mean */
#define LEAST_HIT_RATE_GAP 0.05

/* Sorts the values, of which there are some, and returns their standard deviation. */
static double describe(struct statistics *statistics, double *values, size_t count)
{
    double above_least = 0, squares = 0; /* Summed so, equal values have exactly their own mean. */

    sort_values(values, count);
    for (size_t i = 0; i < count; i++)
        above_least += values[i] - values[0];
    *statistics = (struct statistics){(int64_t)count,
                                      .least = values[0],
                                      .p10 = quantile(values, count, 0.1),
                                      .median = quantile(values, count, 0.5),
                                      .p90 = quantile(values, count, 0.9),
                                      .most = values[count - 1],
                                      .mean = values[0] + above_least / (double)count};
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - statistics->mean) * (values[i] - statistics->mean);
    return sqrt(squares / (double)count);
}

double outlier_excess(enum metric metric, double value, double mean)
{
    return metric == HIT_RATE ? mean - value : (value - mean) / mean;
}

static void judge(struct occupancy *occupancy, enum unit unit, enum metric metric)
{
    struct statistics *statistics = &occupancy->of[unit][metric];
    double *values = alloc_zeroed(occupancy->count, sizeof *values);
    double least = metric == HIT_RATE ? LEAST_HIT_RATE_GAP : LEAST_EXCESS;
    size_t count = 0;

    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++)
        if (subcore->unit == unit && !isnan(subcore->values[metric]))
            values[count++] = subcore->values[metric];

    double deviation = count ? describe(statistics, values, count) : 0;

    free(values);
    for (struct subcore *subcore = occupancy->subcores; subcore < occupancy->end; subcore++) {
        double value = subcore->values[metric];
        double worse = metric == HIT_RATE ? statistics->mean - value : value - statistics->mean;

        if (subcore->unit != unit || !(deviation > 0 && worse >= VENDOR_DEVIATIONS * deviation))
            continue;
        subcore->flagged |= 1U << metric;
        if (outlier_excess(metric, value, statistics->mean) >= least) {
            subcore->outlying |= 1U << metric;
            statistics->outliers++;
            occupancy->outliers++;
        }
    }
}

void outliers_find(struct occupancy *occupancy)
{
    for (enum unit unit = 0; unit < UNITS; unit++)
        for (enum metric metric = 0; metric < METRICS; metric++)
            judge(occupancy, unit, metric);
}
