#include "stream/parse.h"

#include "base/alloc.h"
#include "mutate.h"

/* Shared by all tests, so that each line meets the guesses that earlier ones left. */
static struct record_parser parser;
static struct json_error error;

/* A copy with no more room after it than the parser is promised. Valid until the next call. */
static struct text padded(struct text line)
{
    static const char after[17] = "\n\"}12345\":,\"}\"}\"";
    static char *copy;

    copy = alloc_resize(copy, line.size + sizeof after, 1);
    memcpy(copy, line.data, line.size);
    memcpy(copy + line.size, after, sizeof after);
    return (struct text){copy, line.size};
}

static bool same_value(const struct value *a, const struct value *b)
{
    return a->type == b->type && text_equal(a->text, b->text) && a->is_integer == b->is_integer &&
           (!a->is_integer || a->integer == b->integer);
}

static bool same_record(const struct record *a, const struct record *b)
{
    if (a->kind != b->kind || a->present != b->present || a->written != b->written)
        return false;
    for (enum field field = 0; field < FIELD_UNKNOWN; field++)
        if (record_has(a, field) && !same_value(&a->values[field], &b->values[field]))
            return false;
    return true;
}

/* Whether the quick route took the line. If it did, the general one must agree. */
static bool compare_routes(struct text given)
{
    struct text line = padded(given);
    struct record quick, general;
    bool sound = record_parse_general(&parser, line, &general, &error);

    if (!record_parse_quick(&parser, line, &quick))
        return false;
    if (!sound || !same_record(&quick, &general))
        fail_msg("the routes disagree on %.*s", TEXT_ARGS(line));
    return true;
}

/* Keys mostly keep their places, so that guesses often hold and sometimes nearly do. */
static void add_key(struct buffer *line, size_t position)
{
    static const char *const unknown[] = {"", "ts", "ts_ns2", "é", "twelve_bytes", "thirteen_byte"};
    size_t field = 1 + (random_below(4) ? position : random_below(100)) % (FIELD_UNKNOWN - 1);

    buffer_printf(line,
                  ",\"%s\":", random_below(8) ? field_names[field].data : RANDOM_ITEM(unknown));
}

static void make_ordinary_line(struct buffer *line)
{
    static const char *const values[] = {
        "\"\"",
        "\"gemm<float, 128>\"",
        "\"é😀\"",
        "true",
        "false",
        "-0",
        "1.5",
        "2E3",
        "[1,2,3]",
        "{\"kind\":null}",
        "999999999999999999",
        "1000000000000000000",
        "123456789012345678901234567",
    };
    size_t kind = random_below(KIND_UNKNOWN + 1);

    line->size = 0;
    buffer_printf(line, "{\"kind\":\"%s\"", kind < KIND_UNKNOWN ? kind_names[kind].data : "ranger");
    for (size_t i = 0, count = random_below(random_below(10) ? 6 : 2 * GUESSED_KEYS); i < count;
         i++) {
        add_key(line, i);
        if (random_below(2))
            buffer_add_int(line, random_int());
        else
            buffer_add_string(line, RANDOM_ITEM(values));
    }
    buffer_add_char(line, '}');
}

TEST(the_quick_route_takes_every_ordinary_line)
{
    struct buffer line = {0};

    for (int trial = 0; trial < 10000; trial++) {
        make_ordinary_line(&line);
        assert_true(compare_routes(buffer_text(&line)));
    }
    buffer_free(&line);
}

TEST(the_routes_agree_on_damaged_lines)
{
    struct buffer line = {0};
    int taken = 0;

    for (int trial = 0; trial < 20000; trial++) {
        make_ordinary_line(&line);
        for (int round = 0; round < 3; round++) {
            mutate(&line);
            taken += compare_routes(buffer_text(&line));
        }
    }
    assert_in_range(taken, 3000, 30000); /* Both outcomes are well tried. */
    buffer_free(&line);
}

TEST(a_value_that_begins_as_the_last_did_is_read_whole)
{
    static const char *const values[] = {"12", "123", "12.5", "\"12\"", "\"12,\"", "-12", "[12]"};
    struct buffer line = {0};

    for (int trial = 0; trial < 2000; trial++) {
        line.size = 0;
        buffer_printf(&line, "{\"kind\":\"mark\",\"pid\":%s", RANDOM_ITEM(values));
        buffer_printf(&line, random_below(2) ? ",\"tid\":%s}" : "}", RANDOM_ITEM(values));
        assert_true(compare_routes(buffer_text(&line)));
    }
    buffer_free(&line);
}

TEST(the_quick_route_takes_no_cut_line)
{
    struct buffer line = {0};

    for (int trial = 0; trial < 200; trial++)
        for (make_ordinary_line(&line); line.size-- > 0;)
            assert_false(compare_routes(buffer_text(&line)));
    buffer_free(&line);
}

static bool parse(const char *line, struct record *record)
{
    compare_routes(text_of(line));
    return record_parse(&parser, padded(text_of(line)), record, &error);
}

TEST(spellings_of_a_record_read_alike)
{
    static const char *const lines[] = {
        "{\"kind\":\"range\",\"ts_ns\":-5,\"dur_ns\":20,\"name\":\"é\"}",
        " { \"name\": \"\\u00e9\", \"dur_ns\": 20, \"ts_ns\": -5, \"k\\u0069nd\": \"range\" } ",
        "{\"kind\":\"range\",\"ts_ns\":\"-5\",\"dur_ns\":2.0e1,\"name\":\"é\",\"domain\":null}",
        "{\"kind\":\"x\",\"ts_ns\":-5,\"dur_ns\":20,\"name\":\"é\",\"kind\":\"range\"}",
    };
    struct record record;

    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_true(parse(lines[i], &record));
        assert_int_equal(record.kind, KIND_RANGE);
        assert_int_equal(record_time(&record, FIELD_TS), -5);
        assert_int_equal(record_end(&record), 15);
        assert_text_is(record_text(&record, FIELD_NAME), "é");
        assert_text_is(record_domain(&record), "default");
    }
}

TEST(unsound_records_are_refused_with_a_cause)
{
    static const struct {
        const char *line, *cause;
    } cases[] = {
        {"[1]", "not an object with a \"kind\""},
        {"{\"kind\":7}", "not an object with a \"kind\""},
        {"{\"kind\":\"mark\",\"ts_ns\":null}", "the mark's ts_ns is missing"},
        {"{\"kind\":\"range\",\"ts_ns\":1}", "the range's dur_ns is missing"},
        {"{\"kind\":\"kernel\",\"dur_ns\":-1}", "the kernel's dur_ns is negative"},
        {"{\"kind\":\"mark\",\"ts_ns\":0.5}",
         "the mark's ts_ns is not a whole number of nanoseconds"},
        {"{\"kind\":\"mark\",\"ts_ns\":-4000000000000000001}", "the mark's ts_ns is beyond 4e18"},
        {"{\"kind\":\"range\",\"ts_ns\":4e18,\"dur_ns\":1}", "the range's dur_ns ends beyond 4e18"},
    };
    struct record record;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(parse(cases[i].line, &record));
        assert_string_equal(error.cause, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_route_takes_every_ordinary_line),
        cmocka_unit_test(the_routes_agree_on_damaged_lines),
        cmocka_unit_test(a_value_that_begins_as_the_last_did_is_read_whole),
        cmocka_unit_test(the_quick_route_takes_no_cut_line),
        cmocka_unit_test(spellings_of_a_record_read_alike),
        cmocka_unit_test(unsound_records_are_refused_with_a_cause),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
