#include "json/json.h"

#include "base/alloc.h"
#include "mutate.h"

static struct json_parser parser;
static struct json_error error;

/* Returns what follows `actual` in its outline. */
static const struct json *check_outlined(const struct json *actual, const struct json *wanted,
                                         int levels_to_fold, bool is_item)
{
    static struct json_parser unfolding;
    const struct json *next = actual + 1;

    assert_int_equal(actual->type, wanted->type);
    assert_ptr_equal(actual->raw.data, wanted->raw.data);
    assert_int_equal(actual->raw.size, wanted->raw.size);
    if (is_item && levels_to_fold == 0) {
        assert_int_equal(actual->count, 0);
        check_outlined(json_unfold(&unfolding, actual), wanted, -1, false);
    } else {
        assert_int_equal(actual->count, wanted->count);
        for (const struct json *part = wanted + 1; part < wanted + wanted->span; part += part->span)
            next = check_outlined(next, part, levels_to_fold - 1, wanted->type == JSON_ARRAY);
    }
    assert_ptr_equal(actual + actual->span, next);
    return next;
}

static void check_outline(struct text text, const struct json *wanted)
{
    static struct json_parser outline;

    for (int depth = JSON_FOLD_NOTHING; depth <= 3; depth++) {
        struct json_error its_error;
        const struct json *actual = json_outline(&outline, text, depth, &its_error);

        assert_int_equal(actual != NULL, wanted != NULL);
        if (actual && wanted)
            check_outlined(actual, wanted, depth, false);
        else
            assert_int_equal(its_error.offset, error.offset);
    }
    assert_int_equal((json_validate(text, &error) > 0), wanted != NULL);
}

/*
 * Parses a copy with no room after it, so that a sanitizer sees any read past the end. Every text
 * of every test here also holds the outline against jsmn.
 */
static const struct json *parse(struct text text)
{
    static char *copy;

    copy = alloc_resize(copy, text.size, 1);
    text.data = memcpy(copy, text.data, text.size);

    const struct json *root = json_parse(&parser, text, &error);

    check_outline(text, root);
    return root;
}

TEST(what_jsmn_lets_through_is_refused_where_it_goes_wrong)
{
    static const struct {
        const char *sound, *rest;
    } cases[] = {
        {"", ""},
        {"{\"a\"", "}"},
        {"{\"a\":", "}"},
        {"{\"a\":1 ", "\"b\":2}"},
        {"{\"a\":", "tru}"},
        {"[1.2", ".3x]"},
        {"[", "nan]"},
        {"[1,", "]"},
        {"{\"a\":1,", "}"},
        {"{}", "{}"},
        {"[\"a", "\nb\"]"},
        {"[\"a", "\xff\"]"},
        {"[\"", "\xc0\x80\""},
        {"[\"", "\xed\xa0\x80\""},
        {"[\"\\", "x\"]"},
        {"[\"\\u12", "g4\"]"},
        {"[0", "1]"},
        {"[-", "]"},
        {"[1.", "]"},
        {"[1e", "]"},
        {"[", "+1]"},
        {"[", ".5]"},
        {"[", ",1]"},
        {"[1 ", "2]"},
        {"[1", "}"},
        {"[\"a\"", ":1]"},
        {"{", "a:1}"},
        {"{\"a\":", ":1}"},
        {"[true", "x]"},
        {"[", "'a']"},
        {"[", "\f1]"},
        {"{\"a\":1", ""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = alloc_printf("%s%s", cases[i].sound, cases[i].rest);

        if (parse(text_of(text)) || error.offset != strlen(cases[i].sound))
            fail_msg("%s: not refused after '%s'", text, cases[i].sound);
        free(text);
    }
    assert_null(parse(TEXT("{}\0junk")));
    assert_int_equal(error.offset, 2);
    assert_null(parse(TEXT("\"\\\0\"")));
}

TEST(nesting_is_limited)
{
    struct buffer text = {0};

    add_repeated(&text, "[", JSON_DEPTH_LIMIT + 1);
    add_repeated(&text, "]", JSON_DEPTH_LIMIT + 1);
    assert_non_null(parse((struct text){text.data + 1, text.size - 2}));
    assert_null(parse(buffer_text(&text)));
    assert_int_equal(error.offset, JSON_DEPTH_LIMIT);
    assert_string_equal(error.cause, "nested more than 200 deep");
    buffer_free(&text);
}

TEST(members_and_their_values_are_found)
{
    const struct json *root =
        parse(TEXT("{\"a\":1,\"in\":{\"a\":[2],\"b\":0},\"\\u0061\":3,"
                   "\"big\":\"9007199254740993\",\"s\":\"x\\ty\",\"r\":2.5}"));
    struct buffer scratch = {0};
    int64_t whole = 0;
    double real = 0;

    assert_true(json_int(json_member(root, "a"), &whole) && whole == 3);
    assert_true(json_int(json_member(root, "big"), &whole) && whole == 9007199254740993);
    assert_true(json_real(json_member(root, "r"), &real) && real == 2.5);
    assert_false(json_int(json_member(root, "r"), &whole));
    assert_text_is(json_text(json_member(root, "s"), &scratch), "x\ty");
    assert_text_is(json_text(json_member(json_member(root, "in"), "a"), &scratch), "[2]");
    assert_text_is(json_text(json_member(json_member(root, "b"), "c"), &scratch), "");
    buffer_free(&scratch);
}

/* One document, written twice. */
struct document {
    struct buffer compact, spaced;
};

static void add_token(struct document *document, const char *token)
{
    static const char *const spaces[] = {"", "", " ", "\r\n\t"};

    buffer_add_string(&document->compact, token);
    buffer_add_string(&document->spaced, RANDOM_ITEM(spaces));
    buffer_add_string(&document->spaced, token);
}

static void add_value(struct document *document, size_t levels)
{
    static const char *const strings[] = {"\"\"", "\"key\"", "\"]}:,\"", "\"\\\"é\\u0000\\\\\""};
    static const char *const others[] = {"null", "true", "false", "0", "-12", "1.5E+3"};
    bool is_object = random_below(2);

    if (levels == 0) {
        add_token(document, random_below(2) ? RANDOM_ITEM(strings) : RANDOM_ITEM(others));
        return;
    }
    add_token(document, is_object ? "{" : "[");
    for (size_t left = random_below(5); left > 0; left--) {
        if (is_object) {
            add_token(document, RANDOM_ITEM(strings));
            add_token(document, ":");
        }
        add_value(document, random_below(levels));
        add_token(document, left > 1 ? "," : "");
    }
    add_token(document, is_object ? "}" : "]");
}

/* Valid until the next call. */
static struct document *random_document(size_t levels)
{
    static struct document document;

    document.compact.size = document.spaced.size = 0;
    add_value(&document, levels);
    return &document;
}

static void print_tree(struct buffer *out, const struct json *value)
{
    uint32_t count = 0;

    if (value->type < JSON_ARRAY) {
        buffer_add(out, value->raw);
        return;
    }
    buffer_add_char(out, value->raw.data[0]);
    JSON_EACH_ITEM (item, value) {
        buffer_add_string(out, count++ ? "," : "");
        print_tree(out, item);
    }
    JSON_EACH_KEY (key, value) {
        buffer_printf(out, "%s%.*s:", count++ ? "," : "", TEXT_ARGS(key->raw));
        print_tree(out, json_value_of(key));
    }
    buffer_add_char(out, text_end(value->raw)[-1]);
    assert_int_equal(value->count, count);
}

/* False if the text is refused. */
static bool reprint(struct text text, struct buffer *out)
{
    const struct json *root = parse(text);

    out->size = 0;
    if (root)
        print_tree(out, root);
    return root != NULL;
}

TEST(a_string_equals_only_its_whole_content)
{
    static const char *const spellings[][2] = {{"\"\"", ""},         {"\"a\"", "a"},
                                               {"\"ab\"", "ab"},     {"\"a\\\"\"", "a\""},
                                               {"\"\\u0062\"", "b"}, {"\"a\\\\n\"", "a\\n"},
                                               {"\"a\\n\"", "a\n"},  {"\"ab\\u0063\"", "abc"}};

    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        for (size_t j = 0; j < COUNT_OF(spellings); j++)
            assert_int_equal(json_string_is(parse(text_of(spellings[i][0])), spellings[j][1]),
                             i == j);
}

TEST(generated_documents_round_trip)
{
    struct buffer printed = {0};

    for (size_t trial = 0; trial < 3000; trial++) {
        const struct document *document = random_document(trial % 7);

        assert_true(reprint(buffer_text(&document->spaced), &printed));
        assert_text_equal(buffer_text(&printed), buffer_text(&document->compact));
    }
    buffer_free(&printed);
}

TEST(every_prefix_of_a_container_is_refused)
{
    for (int trial = 0; trial < 200; trial++) {
        struct text text = buffer_text(&random_document(4)->spaced);

        while (text.size-- > 0) {
            assert_null(parse(text));
            assert_in_range(error.offset, 0, text.size);
        }
    }
}

TEST(damage_that_is_accepted_still_makes_a_sound_tree)
{
    struct buffer printed = {0};

    for (int trial = 0; trial < 20000; trial++) {
        struct buffer *text = &random_document(3)->spaced;

        mutate(text);
        if (reprint(buffer_text(text), &printed))
            assert_int_equal(json_validate(buffer_text(&printed), &error), parser.values->span);
    }
    buffer_free(&printed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_jsmn_lets_through_is_refused_where_it_goes_wrong),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(members_and_their_values_are_found),
        cmocka_unit_test(a_string_equals_only_its_whole_content),
        cmocka_unit_test(generated_documents_round_trip),
        cmocka_unit_test(every_prefix_of_a_container_is_refused),
        cmocka_unit_test(damage_that_is_accepted_still_makes_a_sound_tree),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
