#include "base/utf8.h"

#include "testing.h"

TEST(boundaries_have_their_standard_bytes)
{
    static const struct {
        uint32_t point;
        const char *bytes;
    } cases[] = {
        {0x7f, "\x7f"},
        {0x80, "\xc2\x80"},
        {0x7ff, "\xdf\xbf"},
        {0x800, "\xe0\xa0\x80"},
        {0xd7ff, "\xed\x9f\xbf"},
        {0xe000, "\xee\x80\x80"},
        {0xffff, "\xef\xbf\xbf"},
        {0x10000, "\xf0\x90\x80\x80"},
        {0x10ffff, "\xf4\x8f\xbf\xbf"},
    };
    char bytes[4];

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text_is(((struct text){bytes, utf8_encode(bytes, cases[i].point)}), cases[i].bytes);
}

TEST(every_character_reads_back_unless_it_is_cut)
{
    for (uint32_t point = 0; point <= 0x10ffff; point++) {
        char bytes[4];
        size_t length = utf8_encode(bytes, point);
        uint32_t decoded = point;
        bool is_surrogate = point >= 0xd800 && point <= 0xdfff;

        assert_int_equal(utf8_decode(bytes, bytes + length, &decoded), is_surrogate ? 0 : length);
        assert_int_equal(decoded, point);
        assert_true(length == 1 || utf8_decode(bytes, bytes + length - 1, &decoded) == 0);
    }
}

TEST(malformed_bytes_are_measured_as_unicode_advises)
{
    static const struct {
        const char *bytes;
        size_t size;
    } cases[] = {
        {"\x80", 1},
        {"\xbf\x80", 1},
        {"\xc0\x80", 1},
        {"\xc1\xbf", 1},
        {"\xc2\x7f", 1},
        {"\xc2\xc0", 1},
        {"\xe0\x9f\xbf", 1},
        {"\xed\xa0\x80", 1},
        {"\xe1\x80z", 2},
        {"\xf0\x8f\xbf\xbf", 1},
        {"\xf4\x90\x80\x80", 1},
        {"\xf1\x80\x80z", 3},
        {"\xf1\x80\x80", 3},
        {"\xf5\x80\x80\x80", 1},
        {"\xff", 1},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text text = text_of(cases[i].bytes);
        uint32_t point;

        assert_int_equal(utf8_decode(text.data, text_end(text), &point), 0);
        assert_int_equal(utf8_malformed_size(text.data, text_end(text)), cases[i].size);
    }
}

TEST(controls_include_line_breaks_and_reordering)
{
    static const uint32_t controls[] = {0,      0x1f,   0x7f,   0x9f,  0x200e,
                                        0x2028, 0x202e, 0x2066, 0x2069};
    static const uint32_t others[] = {' ', '~', 0xa0, 0x200d, 0x2027, 0x202f, 0x1f600};

    for (size_t i = 0; i < COUNT_OF(controls); i++)
        assert_true(utf8_is_control(controls[i]));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(utf8_is_control(others[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boundaries_have_their_standard_bytes),
        cmocka_unit_test(every_character_reads_back_unless_it_is_cut),
        cmocka_unit_test(malformed_bytes_are_measured_as_unicode_advises),
        cmocka_unit_test(controls_include_line_breaks_and_reordering),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
