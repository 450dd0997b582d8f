#include "decimal.h"

#include "json/escape.h"

enum { PLACES = 18 };

#define ONE INT64_C(1000000000000000000)

static bool parse_with_exponent(struct text text, struct decimal *value)
{
    int64_t scaled, unit = ONE;

    for (int places = PLACES; places >= 0; places--, unit /= 10) {
        if (number_parse_scaled(text, places, &scaled) <= NUMBER_ROUNDED) {
            *value = (struct decimal){scaled / unit, scaled % unit * (ONE / unit)};
            return true;
        }
    }
    return false;
}

/* Both parts get the number's sign. */
static bool parse_parts(struct text text, struct decimal *value)
{
    const char *point = text_find(text, TEXT("."));

    if (!point || text_find(text, TEXT("e")) || text_find(text, TEXT("E")) ||
        !number_parse_int(text_between(text.data, point), &value->whole) ||
        number_parse_scaled(text_between(point, text_end(text)), PLACES, &value->fraction) >
            NUMBER_ROUNDED)
        return parse_with_exponent(text, value);
    if (text.data[0] == '-')
        value->fraction = -value->fraction;
    return true;
}

bool decimal_parse(struct text json, struct decimal *value)
{
    struct decimal parts;

    if (text_take(&json, TEXT("\"")))
        json.size--;
    *value = (struct decimal){0};
    if (number_parse_int(json, &value->whole))
        return true;
    if (!parse_parts(json, &parts))
        return false;
    *value = parts.fraction < 0 ? (struct decimal){-1, ONE} : (struct decimal){0};
    return decimal_add(value, parts);
}

bool decimal_add(struct decimal *total, struct decimal amount)
{
    int64_t fraction = total->fraction + amount.fraction;

    total->fraction = fraction % ONE;
    return !__builtin_add_overflow(total->whole, amount.whole, &total->whole) &&
           !__builtin_add_overflow(total->whole, fraction / ONE, &total->whole);
}

struct decimal decimal_mean(struct decimal a, struct decimal b)
{
    /* Each is halved first, so that the sum fits. */
    int64_t a_odd = a.whole % 2 != 0, b_odd = b.whole % 2 != 0;
    int64_t fraction = ((a_odd + b_odd) * ONE + a.fraction + b.fraction) / 2;

    return (struct decimal){(a.whole - a_odd) / 2 + (b.whole - b_odd) / 2 + fraction / ONE,
                            fraction % ONE};
}

int decimal_compare(struct decimal a, struct decimal b)
{
    return a.whole != b.whole ? COMPARE(a.whole, b.whole) : COMPARE(a.fraction, b.fraction);
}

double decimal_real(struct decimal value)
{
    if (value.whole < 0 && value.fraction) /* So that a small one keeps its digits. */
        return (double)(value.whole + 1) - (double)(ONE - value.fraction) / (double)ONE;
    return (double)value.whole + (double)value.fraction / (double)ONE;
}

void decimal_write(struct buffer *out, struct decimal value)
{
    if (value.fraction == 0) {
        json_add_int(out, value.whole);
        return;
    }
    if (value.whole < 0) {
        buffer_add_char(out, '-');
        value = (struct decimal){-(value.whole + 1), ONE - value.fraction};
    }
    buffer_printf(out, "%lld.%0*lld", (long long)value.whole, PLACES, (long long)value.fraction);
    while (out->data[out->size - 1] == '0')
        out->size--;
}
