#include "fraction.h"

__extension__ typedef unsigned __int128 wide;

static wide product(const int64_t factors[2])
{
    return (wide)llabs(factors[0]) * (wide)factors[1];
}

int64_t amount_scaled(int64_t amount, int64_t over, int64_t under)
{
    wide scaled = ((wide)amount * (wide)over + (wide)under / 2) / (wide)under;

    return scaled < LARGEST_AMOUNT ? (int64_t)scaled : LARGEST_AMOUNT;
}

static void write_whole(struct buffer *out, wide whole)
{
    char digits[40];
    size_t start = sizeof digits;

    do
        digits[--start] = (char)('0' + whole % 10);
    while (whole /= 10);
    buffer_add_bytes(out, digits + start, sizeof digits - start);
}

void fraction_write(struct buffer *out, struct fraction fraction, int decimals)
{
    wide under = product(fraction.under), whole = product(fraction.over) / under;
    wide rest = product(fraction.over) % under;
    long part = 0, one = 1;

    for (int i = 0; i < decimals; i++) {
        part = 10 * part + (long)(10 * rest / under);
        rest = 10 * rest % under;
        one *= 10;
    }
    part += 2 * rest >= under;
    whole += part == one;
    part %= one;
    if (fraction.over[0] < 0 && (whole || part))
        buffer_add_char(out, '-');
    write_whole(out, whole);
    buffer_printf(out, ".%0*ld", decimals, part);
}
