/* The median: the middle value, or the mean of the middle two. */
#ifndef BASE_MEDIAN_H
#define BASE_MEDIAN_H

/* The places of the two middle values among `count` sorted ones. They are equal if it is odd. */
static inline size_t median_lower_place(size_t count)
{
    return (count - 1) / 2;
}

static inline size_t median_upper_place(size_t count)
{
    return count / 2;
}

/* It sorts the values. NAN if there are none. */
double median_of(double *values, size_t count);

#endif
