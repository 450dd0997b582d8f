/* Quotients of whole numbers, written in decimal without passing through a double. */
#ifndef FRACTION_H
#define FRACTION_H

#include "base/buffer.h"

/* No factor may be larger, so that ten times a product fits. */
#define LARGEST_AMOUNT INT64_C(4000000000000000000)

/* Each side is a product of two factors. Only the first may be negative. */
struct fraction {
    int64_t over[2], under[2];
};

static inline struct fraction fraction_of(int64_t over, int64_t under)
{
    return (struct fraction){{over, 1}, {under, 1}};
}

static inline struct fraction milliseconds(int64_t ns)
{
    return fraction_of(ns, 1000000);
}

static inline struct fraction mean_microseconds(int64_t ns, int64_t count)
{
    return (struct fraction){{ns, 1}, {count, 1000}};
}

/* The first mean over the second. It has no value if either has none. */
static inline struct fraction ratio_of_means(const int64_t totals[2], const int64_t counts[2])
{
    return (struct fraction){{totals[0], counts[1]}, {counts[1] ? totals[1] : 0, counts[0]}};
}

/* An amount times `over`, divided by `under` and rounded, but at most LARGEST_AMOUNT. */
int64_t amount_scaled(int64_t amount, int64_t over, int64_t under);

/* False for what would be infinite or not a number. */
static inline bool fraction_has_value(struct fraction fraction)
{
    return fraction.under[0] && fraction.under[1];
}

/* Appends one that has a value, rounding halves away from zero. `decimals` is from 1 to 9. */
void fraction_write(struct buffer *out, struct fraction fraction, int decimals);

#endif
