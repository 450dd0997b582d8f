/* The trace scanner, held against jsmn on generated documents that arrive in two pieces. */
#include "mutate.h"

#include <sys/socket.h>

#include "trace/clock.h"
#include "trace/event_notes.h"
#include "trace/scanner.h"
#include "json/json.h"

static void add_space(struct buffer *out)
{
    static const char *const spaces[] = {
        "", "", "", " ", "\n    ", "\r\n\t", "\n                   "};

    buffer_add_string(out, RANDOM_ITEM(spaces));
}

static void add_value(struct buffer *out, int depth);

static void add_member(struct buffer *out, const char *key, bool is_first)
{
    buffer_add_string(out, is_first ? "" : ",");
    add_space(out);
    buffer_printf(out, "\"%s\"", key);
    add_space(out);
    buffer_add_char(out, ':');
}

static void add_object(struct buffer *out, int depth)
{
    static const char *const others[] = {"", "p", "phase", "p\\u0068", "Input Strides", "é", "tie"};

    buffer_add_char(out, '{');
    for (size_t i = 0, count = random_below(7); i < count; i++) {
        const char *key = random_below(4) ? RANDOM_ITEM(trace_key_names).data : RANDOM_ITEM(others);

        add_member(out, depth == 0 && i == 2 ? "args" : key, i == 0);
        if (depth == 0 && i == 2)
            add_object(out, 1);
        else
            add_value(out, depth + 1);
    }
    add_space(out);
    buffer_add_char(out, '}');
}

static void add_value(struct buffer *out, int depth)
{
    static const char *const scalars[] = {"0",
                                          "-0",
                                          "7",
                                          "1712195495505582.988",
                                          "-1.5e-3",
                                          "12E+2",
                                          "0.20",
                                          "12345678901234567890123",
                                          "true",
                                          "false",
                                          "null",
                                          "\"\"",
                                          "\"aten::mm\"",
                                          "\"a \\\"b\\\", \\\\ \\n\"",
                                          "\"\\ud83d\\ude00 表\"",
                                          "\"}],{\"",
                                          "\"void f<int, (bool)1>(float const*, long)\""};
    size_t choice = depth > 3 ? 9 : random_below(8);

    add_space(out);
    if (choice == 0) {
        add_object(out, depth);
    } else if (choice == 1) {
        buffer_add_char(out, '[');
        for (size_t i = random_below(4); i > 0; i--) {
            add_value(out, depth + 1);
            buffer_add_string(out, i > 1 ? "," : "");
        }
        buffer_add_char(out, ']');
    } else {
        buffer_add_string(out, RANDOM_ITEM(scalars));
    }
    add_space(out);
}

static void make_document(struct buffer *out)
{
    bool is_bare = random_below(3) == 0;

    out->size = 0;
    if (!is_bare) {
        buffer_add_string(out, "{ \"before\":");
        add_value(out, 1);
        add_member(out, "traceEvents", false);
    }
    add_space(out);
    buffer_add_string(out, "[ ");
    for (size_t i = random_below(5); i > 0; i--) {
        add_object(out, 0);
        buffer_add_string(out, i > 1 ? "," : "");
        add_space(out);
    }
    buffer_add_char(out, ']');
    if (!is_bare) {
        add_member(out, "taken", false);
        add_value(out, 1);
        buffer_add_char(out, '}');
    }
}

/* Both sides describe a document as a list of its known keys and their texts. */
static void describe(struct buffer *out, int key, struct text text)
{
    buffer_printf(out, "%d=%.*s\n", key, TEXT_ARGS(text));
}

static void describe_by_jsmn(const struct json *root, struct buffer *out)
{
    const struct json *events = root->type == JSON_ARRAY ? root : json_member(root, "traceEvents");
    const struct json *taken = json_member(root, "taken");
    struct buffer scratch = {0};

    JSON_EACH_ITEM (event, events) {
        for (int key = 0; key < TRACE_KEY_UNKNOWN; key++) {
            const struct json *within = key >= ARG_CORRELATION ? json_member(event, "args") : event;
            const struct json *value = json_member(within, trace_key_names[key].data);

            if (value && value->type != JSON_NULL)
                describe(out, key, json_text(value, &scratch));
        }
        buffer_add_string(out, "--\n");
    }
    if (taken)
        describe(out, -1, json_text(taken, &scratch));
    buffer_free(&scratch);
}

/* Makes standard input yield exactly the two pieces, a read for each. */
static void deliver(struct text text, size_t first)
{
    int ends[2];

    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    assert_int_equal(write(ends[1], text.data, first), first);
    if (first < text.size)
        assert_int_equal(write(ends[1], text.data + first, text.size - first), text.size - first);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
}

struct outcome {
    enum trace_item last;
    unsigned repairs;
};

static struct outcome describe_by_scanner(struct text text, size_t first, struct buffer *out)
{
    struct buffer scratch = {0};
    struct scanner scanner;
    struct input input;
    enum trace_item item;

    out->size = 0;
    deliver(text, first);
    input_open(&input, NULL);
    scanner_init(&scanner, &input, 1);
    while ((item = scanner_next(&scanner)) == TRACE_EVENT || item == TRACE_MEMBER) {
        const struct token *value;

        for (enum trace_key key = 0; item == TRACE_EVENT && key < TRACE_KEY_UNKNOWN; key++)
            if (event_find(&scanner.event, key))
                describe(out, (int)key, event_text(&scanner.event, key, &scratch));
        if (item == TRACE_EVENT)
            buffer_add_string(out, "--\n");
        else if (text_is(buffer_text(&scanner.key), "taken") &&
                 (value = scanner_take_value(&scanner)))
            describe(out, -1, token_text(value, &scratch));
    }
    scanner_free(&scanner);
    input_close(&input);
    buffer_free(&scratch);
    return (struct outcome){item, scanner.repairs};
}

TEST(agrees_with_jsmn_wherever_the_buffer_ends)
{
    struct buffer text = {0}, wanted = {0}, got = {0};
    struct json_parser parser = {0};
    struct json_error error;

    for (int round = 0; round < 40; round++) {
        make_document(&text);
        wanted.size = 0;
        describe_by_jsmn(json_parse(&parser, buffer_text(&text), &error), &wanted);
        for (size_t first = 1; first <= text.size; first++) {
            struct outcome outcome = describe_by_scanner(buffer_text(&text), first, &got);

            assert_text_equal(buffer_text(&got), buffer_text(&wanted));
            assert_int_equal(outcome.last, TRACE_END);
            assert_int_equal(outcome.repairs, 0);
        }
    }
    json_parser_free(&parser);
    buffer_free(&text);
    buffer_free(&wanted);
    buffer_free(&got);
}

TEST(every_prefix_is_cut_and_yields_only_whole_events)
{
    struct buffer text = {0}, whole = {0}, got = {0};

    for (int round = 0; round < 20; round++) {
        make_document(&text);
        describe_by_scanner(buffer_text(&text), text.size, &whole);
        for (size_t size = 1; size < text.size; size++) {
            assert_int_equal(describe_by_scanner((struct text){text.data, size}, size, &got).last,
                             TRACE_CUT);
            assert_true(text_starts(buffer_text(&whole), buffer_text(&got)));
        }
    }
    buffer_free(&text);
    buffer_free(&whole);
    buffer_free(&got);
}

TEST(the_lexer_takes_without_repair_exactly_what_is_json)
{
    struct buffer text = {0};
    struct event_keys keys;
    size_t sound = 0;

    event_keys_init(&keys);
    for (int round = 0; round < 40000; round++) {
        struct trace_event event;
        struct json_error error;

        text.size = 0;
        add_object(&text, 0);
        mutate(&text);
        memset(buffer_reserve(&text, INPUT_PADDING), 0, INPUT_PADDING);

        struct lexer lexer = {.end = text.data + text.size},
                     loose = {.end = lexer.end, .loose_quotes = true};
        const char *after = lex_event(&lexer, lex_space(text.data), &keys, &event);
        bool is_taken = after && lex_space(after) == lexer.end && !lexer.repairs;

        assert_int_equal(is_taken, json_validate(buffer_text(&text), &error) > 0);
        sound += is_taken;
        after = lex_event(&loose, lex_space(text.data), &keys, &event);
        assert_true(after ? after <= loose.end : loose.fault != NULL);
    }
    assert_in_range(sound, 4000, 36000);
    event_keys_free(&keys);
    buffer_free(&text);
}

/* The caches come into play only where the same text recurs, and go wrong where it nearly
 * does. */
TEST(what_was_learned_never_changes_the_result)
{
    struct buffer usual = {0}, text = {0};
    struct event_keys taught;

    event_keys_init(&taught);
    for (int round = 0; round < 12000; round++) {
        struct trace_event events[2];
        struct event_keys fresh;

        if (round % 40 == 0) {
            usual.size = 0;
            add_object(&usual, 0);
        }
        text.size = 0;
        buffer_add(&text, buffer_text(&usual));
        if (round % 40 > 10 && round % 10 == 0)
            mutate(&text);
        memset(buffer_reserve(&text, INPUT_PADDING), 0, INPUT_PADDING);

        struct lexer quick = {.end = text.data + text.size}, plain = quick;
        const char *after = lex_event(&quick, text.data, &taught, &events[0]);

        if (round % 10 != 0)
            continue;
        event_keys_init(&fresh);
        assert_ptr_equal(after, lex_event(&plain, text.data, &fresh, &events[1]));
        assert_ptr_equal(quick.fault_at, plain.fault_at);
        assert_int_equal(quick.repairs, plain.repairs);
        for (enum trace_key key = 0; after && key < TRACE_KEY_UNKNOWN; key++)
            assert_text_equal(event_raw(&events[0], key), event_raw(&events[1], key));
        event_keys_free(&fresh);
    }
    event_keys_free(&taught);
    buffer_free(&usual);
    buffer_free(&text);
}

/* Gives each run of digits another length and other digits, which may spoil a number or an escape.
 */
static void add_with_other_digits(struct buffer *out, struct text text)
{
    for (size_t i = 0; i < text.size; i++) {
        bool changes = text.data[i] >= '0' && text.data[i] <= '9' && random_below(4) == 0;

        for (size_t count = changes ? random_below(3) : 0; count > 0; count--)
            buffer_add_char(out, (char)('0' + random_below(10)));
        if (!changes)
            buffer_add_char(out, text.data[i]);
    }
}

TEST(an_event_that_fits_a_template_is_what_the_lexer_would_read)
{
    struct event_noter *noter = event_noter_new();
    struct buffer usual = {0}, text = {0}, note = {0};
    struct event_keys keys;
    size_t matched = 0;

    event_keys_init(&keys);
    for (int round = 0; round < 20000; round++) {
        struct trace_event noted, lexed;

        if (round % 40 == 0) {
            usual.size = 0;
            buffer_add(&usual, TEXT("{\"ph\":\"X\",\"ts\":12.5,\"pid\":3,\"ts\":-7,\"args\":"));
            add_object(&usual, 1);
            buffer_add(&usual, TEXT(",\"dur\": 40}, {"));
        }
        text.size = note.size = 0;
        if (round % 40 < 5)
            buffer_add(&text, buffer_text(&usual));
        else
            add_with_other_digits(&text, buffer_text(&usual));
        if (round % 40 > 30)
            mutate(&text);
        memset(buffer_reserve(&text, INPUT_PADDING), 0, INPUT_PADDING);

        struct lexer lexer = {.end = text.data + text.size};
        const char *at = text.data, *next = event_note_add(noter, at, lexer.end, &note);
        const char *after = lex_event(&lexer, at, &keys, &lexed);
        bool is_sound = after && !lexer.repairs && event_find(&lexed, KEY_PHASE);

        assert_ptr_equal(next, is_sound ? lex_to_next_event(after) : NULL);
        if (!next)
            continue;
        event_note_take(&(const char *){note.data}, &at, &noted);
        assert_ptr_equal(at, next);
        matched += noted.tokens != noted.own_tokens;
        for (enum trace_key key = 0; key < TRACE_KEY_UNKNOWN; key++)
            assert_text_equal(event_raw(&noted, key), event_raw(&lexed, key));
    }
    assert_in_range(matched, 2000, 20000);
    event_noter_free(noter);
    event_keys_free(&keys);
    buffer_free(&usual);
    buffer_free(&text);
    buffer_free(&note);
}

TEST(repairs_do_not_depend_on_where_the_buffer_ends)
{
    struct text text =
        TEXT("{\"INFO\":[\"said \"no\" twice\", \"x\"],\"traceEvents\":[,"
             "{\"name\": \"{\"a\": \"b\", \"c\": \"d\"}(1): f\", \"pid\": 1,},,"
             "{\"name\":\"C:\\cuda\\nn\\\", \"tid\": \"\t\xff\",\"args\":{\"bytes\":-nan}},]}");
    struct buffer got = {0};

    for (size_t first = 1; first <= text.size; first++) {
        struct outcome outcome = describe_by_scanner(text, first, &got);

        assert_text_is(buffer_text(&got),
                       "2={\"a\": \"b\", \"c\": \"d\"}(1): f\n3=1\n--\n"
                       "2=C:\\cuda\\nn\\\n4=\t\xff\n9={\"bytes\":-nan}\n13=-nan\n--\n");
        assert_int_equal(outcome.last, TRACE_END);
        assert_int_equal(outcome.repairs, 2 * REPAIR_NUMBER - 1);
    }
    buffer_free(&got);
}

TEST(times_equal_the_general_parser)
{
    struct scanner scanner = {.event = {1U << KEY_TS, scanner.event.own_tokens}};
    struct buffer text = {0};

    for (int round = 0; round < 20000; round++) {
        int64_t wanted;

        text.size = 0;
        buffer_add_int(&text, random_int() % INT64_C(3999999999999999));
        for (size_t i = 0, count = random_below(6); i < count; i++)
            buffer_printf(&text, "%s%zu", i ? "" : ".", random_below(10));
        memset(buffer_reserve(&text, INPUT_PADDING), 0, INPUT_PADDING);
        scanner.event.tokens[KEY_TS].text = buffer_text(&text);
        assert_true(number_parse_scaled(buffer_text(&text), 3, &wanted) <= NUMBER_ROUNDED);
        assert_int_equal(trace_time(&scanner, KEY_TS), wanted);
    }
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_jsmn_wherever_the_buffer_ends),
        cmocka_unit_test(every_prefix_is_cut_and_yields_only_whole_events),
        cmocka_unit_test(the_lexer_takes_without_repair_exactly_what_is_json),
        cmocka_unit_test(what_was_learned_never_changes_the_result),
        cmocka_unit_test(an_event_that_fits_a_template_is_what_the_lexer_would_read),
        cmocka_unit_test(repairs_do_not_depend_on_where_the_buffer_ends),
        cmocka_unit_test(times_equal_the_general_parser),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
