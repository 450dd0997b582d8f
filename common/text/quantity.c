#include "text/quantity.h"

#include <math.h>

#include "base/number.h"

/* Beyond this a number is written with an exponent, and so is never rounded to an integer. */
#define LARGEST_PLAIN 1e15

static const int64_t powers_of_ten[] = {1, 10, 100, 1000, 10000, 100000, 1000000};

void quantity_write_count(struct buffer *out, int64_t count)
{
    char digits[NUMBER_SIZE];
    size_t size = number_format_int(digits, count), first = count < 0;

    for (size_t i = 0; i < size; i++) {
        if (i > first && (size - i) % 3 == 0)
            buffer_add_char(out, ',');
        buffer_add_char(out, digits[i]);
    }
}

/* `units` counts the last decimal place. Several times faster than printf(). */
static void write_fixed(struct buffer *out, int64_t units, size_t decimals)
{
    int64_t size = llabs(units);

    if (units < 0)
        buffer_add_char(out, '-');
    quantity_write_count(out, size / powers_of_ten[decimals]);
    if (decimals)
        buffer_add_char(out, '.');
    while (decimals--)
        buffer_add_char(out, (char)('0' + size / powers_of_ten[decimals] % 10));
}

/* Writes value / scale. Dividing last keeps halves exact, so that they round as on paper. */
static void write_significant(struct buffer *out, double value, double scale)
{
    double size = fabs(value / scale);
    size_t decimals = size < 1 ? COUNT_OF(powers_of_ten) - 1 : 3;
    int64_t units;

    if (size >= LARGEST_PLAIN || size < 0.001) {
        buffer_printf(out, "%.4g", value / scale);
        return;
    }
    while (llabs(units = llround(value * (double)powers_of_ten[decimals] / scale)) >= 10000 &&
           decimals)
        decimals--;
    write_fixed(out, units, decimals);
}

static void write_scaled(struct buffer *out, double value, double step, const char *const *units)
{
    double scale = 1;

    /* What would round up to a whole step takes the next unit: 1.000 ms, not 1,000 µs. */
    for (; units[1] && fabs(value) / scale >= step - 0.05; units++)
        scale *= step;
    if (scale == 1 && value == floor(value))
        quantity_write_count(out, (int64_t)value);
    else
        write_significant(out, value, scale);
    if (value != 0) {
        buffer_add_char(out, ' ');
        buffer_add_string(out, *units);
    }
}

void quantity_write_real(struct buffer *out, double value)
{
    write_significant(out, value, 1);
}

void quantity_write_time(struct buffer *out, double nanos)
{
    static const char *const units[] = {"ns", "µs", "ms", "s", NULL};

    write_scaled(out, nanos, 1000, units);
}

void quantity_write_size(struct buffer *out, double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};

    write_scaled(out, bytes, 1024, units);
}

void quantity_write_share(struct buffer *out, double share)
{
    double tenths = round(share * 1000);

    if (!(fabs(tenths) < LARGEST_PLAIN))
        buffer_printf(out, "%.4g", isnan(share) ? NAN : share * 100);
    else if (tenths == 0)
        buffer_add_string(out, share > 0 ? "<0.1" : share < 0 ? ">-0.1" : "0");
    else if (tenths == 1000)
        buffer_add_string(out, "100");
    else
        write_fixed(out, (int64_t)tenths, 1);
    buffer_add_char(out, '%');
}
