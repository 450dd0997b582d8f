#include "base/number.h"

#include <math.h>
#include <strings.h>

#include "base/error.h"

static const char digit_pairs[] = "0001020304050607080910111213141516171819"
                                  "2021222324252627282930313233343536373839"
                                  "4041424344454647484950515253545556575859"
                                  "6061626364656667686970717273747576777879"
                                  "8081828384858687888990919293949596979899";

static size_t count_digits(uint64_t value)
{
    size_t count = 1;

    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

size_t number_format_int(char *out, int64_t value)
{
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    size_t size = (value < 0) + count_digits(rest);
    char *at = out + size;

    *out = '-';
    for (; rest >= 100; rest /= 100) {
        at -= 2;
        memcpy(at, digit_pairs + 2 * (rest % 100), 2);
    }
    if (rest >= 10)
        memcpy(at - 2, digit_pairs + 2 * rest, 2);
    else
        at[-1] = (char)('0' + rest);
    return size;
}

size_t number_format_real(char *out, double value)
{
    int size = 0;

    for (int digits = 15; digits <= 17; digits++) {
        size = snprintf(out, NUMBER_SIZE, "%.*g", digits, value);
        if (strtod(out, NULL) == value)
            break;
    }
    return (size_t)size;
}

/* A decimal taken apart: sign, whole.fraction, times 10^exponent. */
struct decimal {
    bool negative;
    struct text whole, fraction;
    int64_t exponent;
};

static struct text take_digits(struct text *text)
{
    struct text digits = {text->data, 0};

    while (digits.size < text->size && (unsigned)(text->data[digits.size] - '0') < 10)
        digits.size++;
    *text = text_after(*text, digits.size);
    return digits;
}

static bool take_minus(struct text *text)
{
    return !text_take(text, TEXT("+")) && text_take(text, TEXT("-"));
}

static bool split_decimal(struct text text, struct decimal *decimal)
{
    if (text.size == 0)
        return false;
    *decimal = (struct decimal){.negative = take_minus(&text)};
    decimal->whole = take_digits(&text);
    if (text_take(&text, TEXT(".")))
        decimal->fraction = take_digits(&text);
    if (text_take(&text, TEXT("e")) || text_take(&text, TEXT("E"))) {
        bool negative = take_minus(&text);
        struct text digits = take_digits(&text);

        if (digits.size == 0)
            return false;
        for (size_t i = 0; i < digits.size && decimal->exponent < INT32_MAX; i++)
            decimal->exponent = 10 * decimal->exponent + (digits.data[i] - '0');
        if (negative)
            decimal->exponent = -decimal->exponent;
    }
    return text.size == 0 && decimal->whole.size + decimal->fraction.size > 0;
}

static bool push_digit(int64_t *value, int digit)
{
    return !__builtin_mul_overflow(*value, 10, value) &&
           !__builtin_add_overflow(*value, digit, value);
}

enum number_result number_parse_scaled(struct text text, int scale, int64_t *value)
{
    struct decimal decimal;

    if (!split_decimal(text, &decimal))
        return NUMBER_INVALID;

    int64_t whole = (int64_t)decimal.whole.size, count = whole + (int64_t)decimal.fraction.size;
    int64_t point = whole + decimal.exponent + scale, result = 0;
    int sign = decimal.negative ? -1 : 1;
    bool rounded = false;

    for (int64_t i = 0; i < count; i++) {
        int digit = (i < whole ? decimal.whole.data[i] : decimal.fraction.data[i - whole]) - '0';

        if (i < point && !push_digit(&result, sign * digit))
            return NUMBER_TOO_LARGE;
        if (i == point && digit >= 5 && __builtin_add_overflow(result, sign, &result))
            return NUMBER_TOO_LARGE;
        rounded |= i >= point && digit != 0;
    }
    for (int64_t i = count; i < point && result != 0; i++)
        if (!push_digit(&result, 0))
            return NUMBER_TOO_LARGE;
    *value = result;
    return rounded ? NUMBER_ROUNDED : NUMBER_EXACT;
}

bool number_parse_int(struct text text, int64_t *value)
{
    return number_parse_scaled(text, 0, value) == NUMBER_EXACT;
}

bool number_parse_real(struct text text, double *value)
{
    struct decimal decimal;
    char copy[400];

    if (!split_decimal(text, &decimal) || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    *value = strtod(copy, NULL);
    return isfinite(*value);
}

/* Removes a unit, in any letter case, from the end. */
static bool take_unit(struct text *text, const char *unit)
{
    size_t size = strlen(unit);

    if (text->size < size || strncasecmp(text_end(*text) - size, unit, size) != 0)
        return false;
    text->size -= size;
    return true;
}

bool number_parse_size(struct text text, int64_t *bytes)
{
    static const char *const prefixes[] = {"k", "m", "g", "t"};
    bool needs_prefix = take_unit(&text, "ib");
    int64_t unit = 1, thousandths;

    if (!needs_prefix)
        take_unit(&text, "b");
    for (size_t i = 0; i < COUNT_OF(prefixes) && unit == 1; i++)
        if (take_unit(&text, prefixes[i]))
            unit = INT64_C(1) << (10 * (i + 1));
    if ((needs_prefix && unit == 1) || number_parse_scaled(text, 3, &thousandths) != NUMBER_EXACT ||
        thousandths < 0 || __builtin_mul_overflow(thousandths, unit, bytes))
        return false;
    *bytes /= 1000;
    return true;
}

bool number_parse_duration(struct text text, int64_t *nanos)
{
    static const struct {
        const char *name;
        int scale;
    } units[] = {{"ns", 0}, {"us", 3}, {"µs", 3}, {"ms", 6}, {"s", 9}};

    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (take_unit(&text, units[i].name))
            return number_parse_scaled(text, units[i].scale, nanos) == NUMBER_EXACT;
    /* A bare number could mean any unit, unless it is zero. */
    return number_parse_int(text, nanos) && *nanos == 0;
}

void number_overflow(void)
{
    die("a total does not fit in 64 bits; the input holds impossible times or sizes");
}
