#include "base/number.h"

#include <float.h>
#include <math.h>

#include "base/error.h"
#include "base/word.h"

static const char digit_pairs[] = "0001020304050607080910111213141516171819"
                                  "2021222324252627282930313233343536373839"
                                  "4041424344454647484950515253545556575859"
                                  "6061626364656667686970717273747576777879"
                                  "8081828384858687888990919293949596979899";

/* Each is exact as a double too. */
static const uint64_t powers_of_ten[] = {1,
                                         10,
                                         100,
                                         1000,
                                         10000,
                                         100000,
                                         1000000,
                                         10000000,
                                         100000000,
                                         1000000000,
                                         10000000000,
                                         100000000000,
                                         1000000000000,
                                         10000000000000,
                                         100000000000000,
                                         1000000000000000,
                                         10000000000000000,
                                         100000000000000000,
                                         1000000000000000000};

static inline char *put_four_digits(char *at, uint32_t value)
{
    memcpy(at, digit_pairs + 2 * (value / 100), 2);
    memcpy(at + 2, digit_pairs + 2 * (value % 100), 2);
    return at + 4;
}

/* Up to four digits, without zeros in front. */
static inline char *put_leading_four(char *at, uint32_t value)
{
    uint32_t high = value / 100;

    if (high) {
        memcpy(at, digit_pairs + 2 * high + (high < 10), 2);
        at += 2 - (high < 10);
        memcpy(at, digit_pairs + 2 * (value % 100), 2);
        return at + 2;
    }
    memcpy(at, digit_pairs + 2 * value + (value < 10), 2);
    return at + 2 - (value < 10);
}

static inline char *put_leading_eight(char *at, uint32_t value)
{
    return value < 10000 ? put_leading_four(at, value)
                         : put_four_digits(put_leading_four(at, value / 10000), value % 10000);
}

static inline char *put_eight_digits(char *at, uint32_t value)
{
    return put_four_digits(put_four_digits(at, value / 10000), value % 10000);
}

/* In groups, whose divisions do not wait for each other. */
size_t number_format_int(char *out, int64_t value)
{
    enum { EIGHT = 100000000 };
    uint64_t all = value < 0 ? -(uint64_t)value : (uint64_t)value, high = all / EIGHT;
    char *at = out + (value < 0);

    *out = '-';
    if (high == 0)
        return (size_t)(put_leading_eight(at, (uint32_t)all) - out);
    if (high < EIGHT)
        at = put_leading_eight(at, (uint32_t)high);
    else
        at = put_eight_digits(put_leading_four(at, (uint32_t)(high / EIGHT)),
                              (uint32_t)(high % EIGHT));
    return (size_t)(put_eight_digits(at, (uint32_t)(all % EIGHT)) - out);
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 uint128;

static size_t count_digits(uint64_t value)
{
    size_t count = 1;

    for (; value >= 10000; value /= 10000)
        count += 4;
    return count + (value >= 10) + (value >= 100) + (value >= 1000);
}

/* Writes digits / 10^places, without the zeros that would end a fraction. */
static size_t format_fixed(char *out, uint64_t digits, size_t places)
{
    char figures[NUMBER_SIZE], *at = out;
    size_t count = number_format_int(figures, (int64_t)digits);

    for (; places > 0 && count > 1 && figures[count - 1] == '0'; places--)
        count--;
    if (count <= places)
        *at++ = '0';
    for (size_t left = size_max(count, places); left > 0; left--) {
        if (left == places)
            *at++ = '.';
        *at++ = (char)(left > count ? '0' : figures[count - left]);
    }
    return (size_t)(at - out);
}

/*
 * What the loop in number_format_real() gives, in exact integers, for the magnitudes that %g writes
 * without an exponent. Returns 0 for others, and for the rare cases that need more care.
 */
static size_t format_common_real(char *out, double value)
{
    double magnitude = fabs(value);
    int exponent;

    if (!(magnitude >= 1e-4 && magnitude < 1e15))
        return 0;

    /* The magnitude is scaled / 2^shift / 10^places, and the next double is `step` further. */
    uint64_t mantissa = (uint64_t)(frexp(magnitude, &exponent) * 0x1p53);
    int shift = 53 - exponent;
    size_t places = 19 - count_digits((uint64_t)(magnitude * 1e4));
    uint128 step = powers_of_ten[places], one = (uint128)1 << shift;

    for (int count = 15; count <= 17; count++, places++, step *= 10) {
        uint128 scaled = mantissa * step, rest = scaled & (one - 1);
        uint64_t digits = (uint64_t)(scaled >> shift);
        bool rounds_up = 2 * rest + (digits & 1) > one;
        uint128 miss = rounds_up ? one - rest : rest;

        /* Below a power of two, doubles lie twice as close. */
        if (digits < powers_of_ten[count - 1] || digits + rounds_up >= powers_of_ten[count] ||
            2 * miss == step || (miss > 0 && mantissa == UINT64_C(1) << 52))
            return 0;
        if (2 * miss < step) {
            *out = '-';
            return (value < 0) + format_fixed(out + (value < 0), digits + rounds_up, places);
        }
    }
    return 0;
}
#endif

size_t number_format_real(char *out, double value)
{
    int size = 0;

#ifdef __SIZEOF_INT128__
    if ((size = (int)format_common_real(out, value)) > 0)
        return (size_t)size;
#endif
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

/* Nearly every number is digits / 10^places, with no exponent, and too short to overflow. */
struct short_decimal {
    bool negative;
    uint64_t digits;
    size_t places;
};

static inline bool read_short_decimal(struct text text, struct short_decimal *decimal)
{
    bool negative = text_take(&text, TEXT("-"));
    uint64_t digits = 0;
    size_t places = 0;

    if (text.size == 0 || text.size > 18)
        return false;
    for (size_t i = 0; i < text.size; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');

        if (digit < 10)
            digits = 10 * digits + digit;
        else if (text.data[i] != '.' || places > 0 || (places = text.size - 1 - i) == 0)
            return false;
    }
    *decimal = (struct short_decimal){negative, digits, places};
    return true;
}

bool number_parse_int(struct text text, int64_t *value)
{
    struct short_decimal quick;

    if (text.size >= 8 && text.size <= 16) {
        uint64_t first = word_load(text.data), last = word_load(text_end(text) - 8);

        if (!word_marks_non_digit(first) && !word_marks_non_digit(last)) {
            *value = (int64_t)(word_digits_value(last, 8) +
                               (text.size > 8 ? word_digits_value(first, text.size - 8) * 100000000
                                              : 0));
            return true;
        }
    }
    if (read_short_decimal(text, &quick)) {
        uint64_t unit = powers_of_ten[quick.places];
        uint64_t whole = quick.places ? (quick.digits + unit / 2) / unit : quick.digits;

        *value = quick.negative ? -(int64_t)whole : (int64_t)whole;
        return whole * unit == quick.digits;
    }
    return number_parse_scaled(text, 0, value) == NUMBER_EXACT;
}

bool number_parse_real(struct text text, double *value)
{
    struct decimal decimal;
    struct short_decimal quick;
    char copy[400];

    /* Both terms are exact, so the quotient is rounded once, as strtod() would round it. */
    if (FLT_EVAL_METHOD == 0 && read_short_decimal(text, &quick) && quick.digits >> 53 == 0) {
        *value = (double)quick.digits / (double)powers_of_ten[quick.places];
        *value = quick.negative ? -*value : *value;
        return true;
    }
    if (!split_decimal(text, &decimal) || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    *value = strtod(copy, NULL);
    return isfinite(*value);
}

bool number_parse_size(struct text text, int64_t *bytes)
{
    static const char *const prefixes[] = {"k", "m", "g", "t"};
    bool needs_prefix = text_take_ending(&text, "ib");
    int64_t unit = 1, thousandths;

    if (!needs_prefix)
        text_take_ending(&text, "b");
    for (size_t i = 0; i < COUNT_OF(prefixes) && unit == 1; i++)
        if (text_take_ending(&text, prefixes[i]))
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
        if (text_take_ending(&text, units[i].name))
            return number_parse_scaled(text, units[i].scale, nanos) == NUMBER_EXACT;
    /* A bare number could mean any unit, unless it is zero. */
    return number_parse_int(text, nanos) && *nanos == 0;
}

void number_overflow(void)
{
    die("a total does not fit in 64 bits; the input holds impossible times or sizes");
}
