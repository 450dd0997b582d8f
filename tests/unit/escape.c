#include "json/escape.h"

#include <math.h>

#include "base/utf8.h"
#include "testing.h"
#include "json/walk.h"

static struct buffer quoted, plain;

static struct text escape(struct text text)
{
    quoted.size = 0;
    json_add_string(&quoted, text);
    return buffer_text(&quoted);
}

static struct text unescape(struct text text)
{
    plain.size = 0;
    json_unescape(&plain, text);
    return buffer_text(&plain);
}

TEST(only_what_must_be_is_escaped)
{
    assert_text_is(escape(TEXT("")), "\"\"");
    assert_text_is(escape(TEXT("a/é😀")), "\"a/é😀\"");
    assert_text_is(escape(TEXT("\"\\\b\f\n\r\t")), "\"\\\"\\\\\\b\\f\\n\\r\\t\"");
    assert_text_is(escape(TEXT("\0\x1b\xe2\x80\xa8")), "\"\\u0000\\u001b\\u2028\"");
    assert_text_is(escape(TEXT("\xf1\x80\x80z\xff")),
                   "\"" UTF8_REPLACEMENT "z" UTF8_REPLACEMENT "\"");
}

TEST(surrogates_count_only_in_pairs)
{
    assert_text_is(unescape(TEXT("\\/\\u00E9\\ud83d\\uDE00")), "/é😀");
    assert_text_is(unescape(TEXT("\\ud83d")), UTF8_REPLACEMENT);
    assert_text_is(unescape(TEXT("\\ud83d\\u0041")), UTF8_REPLACEMENT "A");
    assert_text_is(unescape(TEXT("\\ude00\\ud83d\\ude00")), UTF8_REPLACEMENT "😀");
}

static void add_repaired(struct buffer *out, struct text text)
{
    for (const char *at = text.data, *end = text_end(text); at < end;) {
        uint32_t point;
        size_t length = utf8_decode(at, end, &point);

        buffer_add(out, length ? (struct text){at, length} : TEXT(UTF8_REPLACEMENT));
        at += length ? length : utf8_malformed_size(at, end);
    }
}

TEST(any_bytes_make_a_valid_string_that_reads_back)
{
    static const char *const pieces[] = {"", "plain text", "é", "😀", "\\u", "\"", "\xe2\x80"};

    for (int trial = 0; trial < 10000; trial++) {
        struct buffer given = {0}, expected = {0};
        struct json_error error;

        for (int i = 0; i < trial % 8; i++) {
            buffer_add_string(&given, RANDOM_ITEM(pieces));
            add_random_bytes(&given, random_below(3));
        }
        add_repaired(&expected, buffer_text(&given));

        struct text string = escape(buffer_text(&given));

        assert_int_equal(json_validate(string, &error), 1);
        assert_text_equal(unescape((struct text){string.data + 1, string.size - 2}),
                          buffer_text(&expected));
        buffer_free(&given);
        buffer_free(&expected);
    }
}

TEST(numbers_that_json_readers_would_spoil_are_quoted)
{
    static const int64_t ints[] = {JSON_EXACT_LIMIT, JSON_EXACT_LIMIT + 1, -JSON_EXACT_LIMIT - 1};
    static const double reals[] = {0.25, INFINITY, -INFINITY, NAN};

    quoted.size = 0;
    for (size_t i = 0; i < COUNT_OF(ints); i++)
        json_add_int(&quoted, ints[i]);
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        json_add_real(&quoted, reals[i]);
    assert_text_is(buffer_text(&quoted), "9007199254740992"
                                         "\"9007199254740993\"\"-9007199254740993\""
                                         "0.25\"inf\"\"-inf\"\"nan\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_must_be_is_escaped),
        cmocka_unit_test(surrogates_count_only_in_pairs),
        cmocka_unit_test(any_bytes_make_a_valid_string_that_reads_back),
        cmocka_unit_test(numbers_that_json_readers_would_spoil_are_quoted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
