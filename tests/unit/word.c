#include "base/wide.h"

#include "testing.h"

static bool is_not_digit(unsigned char byte)
{
    return byte < '0' || byte > '9';
}

/* Every byte in every position, after bytes that do not match and before any at all. */
static void check_marks(uint64_t (*marks_of)(uint64_t), bool (*matches)(unsigned char))
{
    for (size_t trial = 0; trial < 8 * 256 * 20; trial++) {
        size_t position = trial / 256 % 8, first = 0;
        unsigned char bytes[8];

        for (size_t i = 0; i < 8; i++) {
            do
                bytes[i] = (unsigned char)random_bits();
            while (i < position && matches(bytes[i]));
        }
        bytes[position] = (unsigned char)trial;
        while (first < 8 && !matches(bytes[first]))
            first++;

        uint64_t marks = marks_of(word_load((const char *)bytes));

        assert_int_equal(marks ? word_first(marks) : 8, first);
    }
}

TEST(finds_the_first_special_byte)
{
    for (size_t trial = 0; trial < 40 * 256; trial++) {
        size_t position = trial / 256;
        unsigned char byte = (unsigned char)trial;
        bool is_special = byte < 0x20 || byte >= 0x80 || byte == '"' || byte == '\\';
        char text[80];

        for (size_t i = 0; i < sizeof text; i++)
            text[i] = (char)(i <= 50 ? 'a' + random_below(26) : random_bits());
        text[50] = '"';
        text[position] = (char)byte;
        assert_int_equal(wide_find_special(text) - text, is_special ? position : 50);
    }
}

TEST(finds_the_first_non_digit)
{
    check_marks(word_marks_non_digit, is_not_digit);
}

TEST(reads_digits_whatever_follows_them)
{
    for (size_t trial = 0; trial < 20000; trial++) {
        size_t count = 1 + trial % 8;
        uint64_t expected = 0;
        char bytes[8];

        for (size_t i = 0; i < 8; i++)
            bytes[i] = (char)(i < count ? '0' + random_below(10) : random_bits());
        for (size_t i = 0; i < count; i++)
            expected = 10 * expected + (uint64_t)(bytes[i] - '0');
        assert_int_equal(word_digits_value(word_load(bytes), count), expected);
    }
}

TEST(masks_keep_the_first_bytes)
{
    for (size_t count = 0; count <= 9; count++) {
        char kept[9] = {0};

        memcpy(kept, "abcdefghi", count);
        assert_int_equal(word_load("abcdefgh") & word_mask(count), word_load(kept));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_first_special_byte),
        cmocka_unit_test(finds_the_first_non_digit),
        cmocka_unit_test(reads_digits_whatever_follows_them),
        cmocka_unit_test(masks_keep_the_first_bytes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
