#include "base/number.h"

#include <float.h>
#include <math.h>

#include "scratch.h"

__extension__ typedef __int128 wide;

static void check_int(int64_t value)
{
    char actual[NUMBER_SIZE], expected[NUMBER_SIZE];
    int64_t parsed = 0;

    snprintf(expected, sizeof expected, "%lld", (long long)value);
    assert_text_is(((struct text){actual, number_format_int(actual, value)}), expected);
    assert_true(number_parse_int(text_of(expected), &parsed));
    assert_int_equal(parsed, value);
}

TEST(integers_match_printf_and_read_back)
{
    check_int(INT64_MIN);
    check_int(INT64_MAX);
    for (wide power = 1; power < INT64_MAX; power *= 10) {
        for (int offset = -1; offset <= 1; offset++) {
            check_int((int64_t)power + offset);
            check_int(-(int64_t)power + offset);
        }
    }
    for (int trial = 0; trial < 20000; trial++)
        check_int(random_int());
}

static void check_real(double value)
{
    char digits[NUMBER_SIZE + 1], expected[320];
    double parsed = 0;
    int precision = 15;

    do
        snprintf(expected, sizeof expected, "%.*g", precision++, value);
    while (strtod(expected, NULL) != value);
    digits[number_format_real(digits, value)] = '\0';
    assert_string_equal(digits, expected);
    assert_true(strtod(digits, NULL) == value);
    assert_true(number_parse_real(text_of(digits), &parsed) && parsed == value);
}

TEST(reals_read_back_exactly)
{
    char digits[NUMBER_SIZE];

    assert_text_is(((struct text){digits, number_format_real(digits, 0.1)}), "0.1");
    check_real(-DBL_MAX);
    check_real(-DBL_MIN);
    check_real(DBL_TRUE_MIN);
    for (int trial = 0; trial < 5000; trial++)
        check_real(ldexp((double)random_int(), (int)(trial % 1900) - 1000));
}

static void check_real_and_neighbours(double value)
{
    check_real(value);
    check_real(-nextafter(value, 0));
    check_real(nextafter(value, INFINITY));
}

TEST(everyday_reals_match_printf)
{
    for (int exponent = -60; exponent <= 60; exponent++) {
        check_real_and_neighbours(ldexp(1, exponent));
        check_real_and_neighbours(pow(10, exponent));
    }
    for (int trial = 0; trial < 20000; trial++) {
        double count = (double)random_int();

        check_real_and_neighbours(count / pow(10, (double)random_below(20)));
        check_real(count / (double)(1 + random_below(1000)));
        check_real(ldexp(count, -(int)random_below(70)));
    }
}

TEST(short_decimals_read_as_long_ones_do)
{
    for (int trial = 0; trial < 100000; trial++) {
        char text[NUMBER_SIZE] = "", *end;
        size_t size = random_below(22);
        int64_t whole = 0, expected = 0;
        double real;

        for (size_t i = 0; i < size; i++)
            text[i] = "0000000112233445566778899..-"[random_below(28)];
        assert_int_equal(number_parse_int(text_of(text), &whole),
                         number_parse_scaled(text_of(text), 0, &expected) == NUMBER_EXACT);
        assert_int_equal(whole, expected);

        double wanted = strtod(text, &end);
        bool is_number = size > 0 && *end == '\0';

        assert_int_equal(number_parse_real(text_of(text), &real), is_number);
        if (is_number)
            assert_memory_equal(&real, &wanted, sizeof real);
    }
}

TEST(scaling_is_exact_at_the_edges)
{
    static const struct {
        const char *text;
        int scale;
        enum number_result result;
        int64_t value;
    } cases[] = {
        {"1712195495505582.988", 3, NUMBER_EXACT, 1712195495505582988},
        {"1.712195495505582988E+15", 3, NUMBER_EXACT, 1712195495505582988},
        {"-9223372036854775.808", 3, NUMBER_EXACT, INT64_MIN},
        {"+.5", 1, NUMBER_EXACT, 5},
        {"0e99999999999999999999", 0, NUMBER_EXACT, 0},
        {"1e-99999999999999999999", 0, NUMBER_ROUNDED, 0},
        {"2.5", 0, NUMBER_ROUNDED, 3},
        {"-2.5", 0, NUMBER_ROUNDED, -3},
        {"2.4999999999999999999999", 0, NUMBER_ROUNDED, 2},
        {"0.05", 0, NUMBER_ROUNDED, 0},
        {"9223372036854775807.4", 0, NUMBER_ROUNDED, INT64_MAX},
        {"9223372036854775807.5", 0, NUMBER_TOO_LARGE},
        {"9223372036854775808", 0, NUMBER_TOO_LARGE},
        {"-9223372036854775809", 0, NUMBER_TOO_LARGE},
        {"1e99999999999999999999", 0, NUMBER_TOO_LARGE},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t value = 0;

        assert_int_equal(number_parse_scaled(text_of(cases[i].text), cases[i].scale, &value),
                         cases[i].result);
        assert_int_equal(value, cases[i].value);
    }
}

static enum number_result scale_widely(wide *value, int shift)
{
    wide power = 1;
    bool rounded = false;

    for (int i = 0; i < abs(shift); i++)
        power *= 10;
    if (shift >= 0) {
        *value *= power;
    } else {
        rounded = *value % power != 0;
        *value = (*value + (*value < 0 ? -power : power) / 2) / power;
    }
    if (*value < INT64_MIN || *value > INT64_MAX)
        return NUMBER_TOO_LARGE;
    return rounded ? NUMBER_ROUNDED : NUMBER_EXACT;
}

TEST(scaling_matches_wide_arithmetic)
{
    for (int trial = 0; trial < 50000; trial++) {
        char digits[NUMBER_SIZE], text[2 * NUMBER_SIZE];
        int64_t mantissa = random_int(), value = 0;
        int size = snprintf(digits, sizeof digits, "%lld", (long long)mantissa);
        int point = 1 + (int)random_below((size_t)size);
        int exponent = (int)random_below(21) - 10, scale = (int)random_below(10);
        wide expected = mantissa;
        enum number_result result = scale_widely(&expected, exponent + scale - (size - point));

        snprintf(text, sizeof text, "%.*s.%se%d", point, digits, digits + point, exponent);
        assert_int_equal(number_parse_scaled(text_of(text), scale, &value), result);
        assert_true(result == NUMBER_TOO_LARGE || value == expected);
    }
}

TEST(junk_is_not_a_number)
{
    static const char *const junk[] = {"",    "-",  ".",  "e5",   "1e",  "1e+", "+-1", "1.2.3",
                                       "1,5", " 1", "1 ", "0x10", "nan", "inf", "12x", "1e1.5"};
    int64_t whole;
    double real;

    for (size_t i = 0; i < COUNT_OF(junk); i++) {
        assert_int_equal(number_parse_scaled(text_of(junk[i]), 0, &whole), NUMBER_INVALID);
        assert_false(number_parse_real(text_of(junk[i]), &real));
    }
    assert_false(number_parse_int(TEXT("1.5"), &whole));
    assert_false(number_parse_real(TEXT("1e999"), &real));
}

/* The value, or -1 if the text is refused. */
static int64_t parsed_by(bool (*parse)(struct text, int64_t *), const char *text)
{
    int64_t value;

    return parse(text_of(text), &value) ? value : -1;
}

TEST(sizes_are_in_powers_of_1024)
{
    static const char *const junk[] = {"", "K", "-1K", "1iB", "1KK", "1KM", "1 K", "1Kx", "1e9T"};

    assert_int_equal(parsed_by(number_parse_size, "0"), 0);
    assert_int_equal(parsed_by(number_parse_size, "4096B"), 4096);
    assert_int_equal(parsed_by(number_parse_size, "64k"), 65536);
    assert_int_equal(parsed_by(number_parse_size, "2MiB"), 2097152);
    assert_int_equal(parsed_by(number_parse_size, "1.5G"), 1610612736);
    assert_int_equal(parsed_by(number_parse_size, "1TB"), 1099511627776);
    for (size_t i = 0; i < COUNT_OF(junk); i++)
        assert_int_equal(parsed_by(number_parse_size, junk[i]), -1);
}

TEST(durations_need_a_unit)
{
    static const char *const junk[] = {"", "5", "ms", "1m", "0.5ns", "1 s", "1mss", "1sx", "1e10s"};

    assert_int_equal(parsed_by(number_parse_duration, "0"), 0);
    assert_int_equal(parsed_by(number_parse_duration, "10ns"), 10);
    assert_int_equal(parsed_by(number_parse_duration, "2.5us"), 2500);
    assert_int_equal(parsed_by(number_parse_duration, "2µs"), 2000);
    assert_int_equal(parsed_by(number_parse_duration, "3ms"), 3000000);
    assert_int_equal(parsed_by(number_parse_duration, "1.000000001s"), 1000000001);
    for (size_t i = 0; i < COUNT_OF(junk); i++)
        assert_int_equal(parsed_by(number_parse_duration, junk[i]), -1);
}

static void overflow_a_total(void)
{
    int64_t total = INT64_MAX;

    number_add(&total, 1);
}

TEST(a_total_does_not_wrap)
{
    assert_dies(overflow_a_total, "does not fit in 64 bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_match_printf_and_read_back),
        cmocka_unit_test(reals_read_back_exactly),
        cmocka_unit_test(everyday_reals_match_printf),
        cmocka_unit_test(short_decimals_read_as_long_ones_do),
        cmocka_unit_test(scaling_is_exact_at_the_edges),
        cmocka_unit_test(scaling_matches_wide_arithmetic),
        cmocka_unit_test(junk_is_not_a_number),
        cmocka_unit_test(sizes_are_in_powers_of_1024),
        cmocka_unit_test(durations_need_a_unit),
        cmocka_unit_test(a_total_does_not_wrap),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
