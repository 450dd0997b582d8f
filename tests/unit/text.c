#include "base/text.h"

#include "testing.h"

/* From two letters, one above 0x7f, so that matches are common and signedness matters. */
static struct text random_word(char *out, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = "a\xe9"[random_below(2)];
    out[size] = '\0';
    return (struct text){out, size};
}

static int sign_of(int order)
{
    return (order > 0) - (order < 0);
}

TEST(finding_and_comparing_match_the_c_library)
{
    for (int trial = 0; trial < 10000; trial++) {
        char first[16], second[16];
        struct text text = random_word(first, random_below(12));
        struct text needle = random_word(second, 1 + random_below(4));

        assert_ptr_equal(text_find(text, needle), strstr(first, second));
        assert_int_equal(text_starts(text, needle), strstr(first, second) == first);
        assert_int_equal(sign_of(text_compare(text, needle)), sign_of(strcmp(first, second)));
    }
}

TEST(a_nul_is_an_ordinary_byte)
{
    assert_true(text_compare(TEXT("a\0b"), TEXT("a\0c")) < 0);
    assert_true(text_ends(TEXT("a\0b"), TEXT("\0b")));
    assert_false(text_is(TEXT("a\0"), "a"));
    assert_text_equal(text_trim(TEXT(" \t\0 a\r\n")), TEXT("\0 a"));
}

TEST(digits_are_0_to_9_alone)
{
    assert_true(text_all_digits(TEXT("0123456789")));
    assert_true(text_all_digits(TEXT("")));
    assert_false(text_all_digits(TEXT("-1")));
    assert_false(text_all_digits(TEXT("1/")));
    assert_false(text_all_digits(TEXT("1:")));
    assert_false(text_all_digits(TEXT("1\0")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finding_and_comparing_match_the_c_library),
        cmocka_unit_test(a_nul_is_an_ordinary_byte),
        cmocka_unit_test(digits_are_0_to_9_alone),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
