#include "stream/writer.h"

#include "records.h"
#include "scratch.h"
#include "stream/filter.h"
#include "stream/held.h"

static struct filter *filter;
static void (*treat_record)(const struct record *);

static void treat_source(struct filter *running)
{
    filter = running;
    for (const struct record *record; (record = filter_next(filter));)
        treat_record(record);
}

/* Hands each record of `stream` to `treat`, and returns what was written. */
static struct text run_filter(struct text stream, void (*treat)(const struct record *))
{
    write_file("in", stream);
    treat_record = treat;
    filter_run(&(struct filter_options){.output = "out"}, ONLY_IN, NEEDS_EVENTS, treat_source);
    return file_content("out");
}

static void pass(const struct record *record)
{
    filter_pass(filter, record);
}

static void tag(const struct record *record)
{
    writer_amend(&filter->writer, record, FIELD_BIT(FIELD_RANGE));
    writer_string(&filter->writer, "range", "new");
    writer_finish(&filter->writer);
}

static void do_as_named(const struct record *record)
{
    if (text_is(record_text(record, FIELD_NAME), "pass"))
        pass(record);
    else if (text_is(record_text(record, FIELD_NAME), "tag"))
        tag(record);
}

/* One line in `rarity` is tagged, dropped or ends in CRLF. A few outgrow the reader's window. */
static void check_long_stream(size_t rarity)
{
    static const struct treatment {
        const char *name, *ending, *expected_ending;
    } usual = {"pass", "}\n", "}\n"}, unusual[] = {{"pass", "}\r\n", "}\n"},
                                                   {"tag", "}\n", ",\"range\":\"new\"}\n"},
                                                   {"drop", "}\n"}};
    struct buffer given = {0}, expected = {0};

    buffer_add_string(&given, BEGIN("a"));
    buffer_add_string(&expected, BEGIN("a"));
    for (int i = 0; i < 15000; i++) {
        const struct treatment *treatment = random_below(rarity) ? &usual : &RANDOM_ITEM(unusual);
        size_t start = given.size;

        buffer_printf(&given, "{\"kind\":\"x\",\"name\":\"%s\",\"n\":%*d", treatment->name,
                      i % 7000 == 6999 ? 300000 : i % 20, i);
        if (treatment->expected_ending) {
            buffer_add(&expected, text_after(buffer_text(&given), start));
            buffer_add_string(&expected, treatment->expected_ending);
        }
        buffer_add_string(&given, treatment->ending);
    }
    buffer_add_string(&given, END);
    buffer_add_string(&expected, END);
    assert_text_equal(run_filter(buffer_text(&given), do_as_named), buffer_text(&expected));
    buffer_free(&given);
    buffer_free(&expected);
}

TEST(lines_pass_byte_for_byte_across_buffers)
{
    check_long_stream(SIZE_MAX);
}

TEST(passed_and_changed_lines_keep_their_order)
{
    check_long_stream(2);
    check_long_stream(1000);
}

TEST(frames_are_copied_or_supplied)
{
    assert_text_is(
        run_filter(TEXT("{\"kind\":\"begin\", \"extra\":1}\n" END "{\"kind\":\"x\"}"), pass),
        "{\"kind\":\"begin\", \"extra\":1}\n" END BEGIN("in") "{\"kind\":\"x\"}\n" END);
}

TEST(amending_replaces_every_spelling_of_a_field)
{
    static const char *const lines[] = {
        "{\"kind\":\"x\",\"n\":{\"range\": 1}} \t\n",
        "{\"kind\":\"x\",\"range\":\"old\",\"n\":{\"range\": 1}}\n",
        "{\"r\\u0061nge\":1, \"kind\":\"x\",\"n\":{\"range\": 1},\"range\":null}\n",
    };

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_text_is(run_filter(text_of(lines[i]), tag),
                       BEGIN("in") "{\"kind\":\"x\",\"n\":{\"range\": 1},\"range\":\"new\"}\n" END);
}

TEST(fields_and_notes_are_written_compactly)
{
    struct writer writer;

    writer_open(&writer, "out");
    writer_begin(&writer, TEXT("a\"b"));
    writer_start(&writer, KIND_MARK);
    writer_int(&writer, "ts_ns", INT64_C(1712195495505582988));
    json_add_real(writer_key(&writer, "payload"), 0.5);
    writer_true(&writer, "graph");
    writer_finish(&writer);
    writer_warning(&writer, "lost", "%d lost\n", 3);
    writer_close(&writer);
    assert_text_is(
        file_content("out"),
        BEGIN("a\\\"b") "{\"kind\":\"mark\",\"ts_ns\":\"1712195495505582988\",\"payload\":0.5,"
                        "\"graph\":true}\n"
                        "{\"kind\":\"note\",\"level\":\"warning\",\"code\":\"lost\",\"text\":\"3 "
                        "lost\\n\"}\n" END);
}

static void pass_and_flush(struct filter *running)
{
    treat_record = pass;
    treat_source(running);
    writer_settle(&filter->writer);
    output_flush(&filter->writer.output);
}

static void fail_between_sources(void)
{
    dup2(open("out", O_WRONLY | O_CREAT, 0666), STDOUT_FILENO);
    filter_run(&(struct filter_options){0},
               (struct list){.items = (const char *[]){"in", "missing"}, .count = 2}, NEEDS_EVENTS,
               pass_and_flush);
}

TEST(the_end_is_held_back_until_more_has_gone_well)
{
    write_file("in", TEXT(BEGIN("a") MARK(1) END));
    assert_dies(fail_between_sources, "missing: cannot open");
    assert_text_is(file_content("out"), BEGIN("a") MARK(1));
}

struct note {
    int64_t ts_ns, dur_ns;
};

static void hold_and_tag(struct filter *running)
{
    struct held held;

    running->writer.abbreviates = true; /* as for a pipe that consents */
    held_init(&held, &running->writer, sizeof(struct note), 0);
    for (const struct record *record; (record = filter_next(running));) {
        struct note note = {record_time(record, FIELD_TS), record_time(record, FIELD_DUR)};

        if (note.dur_ns % 2)
            held_add_open(&held, record, 0, &note);
        else
            held_add(&held, record);
    }
    for (const struct note *note; (note = held_replay(&held));) {
        writer_int(&running->writer, "check", (note->ts_ns + note->dur_ns) % 1000003);
        writer_finish(&running->writer);
    }
}

TEST(held_lists_tags_and_notes_come_back_exactly)
{
    static const char *const tags[] = {"", ",\"step\":1", ",\"step\":1", "", ",\"grid\":[1,2]"};
    struct buffer in = {0}, expected = {0};

    buffer_add_string(&in, "{\"kind\":\"begin\",\"format\":1,\"source\":\"s\"}\n"
                           "{\"kind\":\"_model\",\"id\":7,\"event\":{\"kind\":\"kernel\","
                           "\"ts_ns\":0,\"dur_ns\":0,\"name\":\"k\"}}\n");
    buffer_add(&expected, buffer_text(&in));
    for (long long i = 0; i < 20000; i++) {
        long long ts_ns = 987654321098765 >> i % 53;
        long long dur_ns = 123456789012345 >> i % 47;
        size_t start = in.size;

        buffer_printf(&in, "{\"_\":[7,%lld,%lld]%s", ts_ns, dur_ns, tags[i % 5]);
        buffer_add(&expected, text_after(buffer_text(&in), start));
        if (dur_ns % 2)
            buffer_printf(&expected, ",\"check\":%lld", (ts_ns + dur_ns) % 1000003);
        buffer_add_string(&in, "}\n");
        buffer_add_string(&expected, "}\n");
    }
    buffer_add_string(&in, "{\"kind\":\"end\"}\n");
    buffer_add_string(&expected, "{\"kind\":\"end\"}\n");
    write_file("in", buffer_text(&in));
    filter_run(&(struct filter_options){.output = "out"}, ONLY_IN, NEEDS_EVENTS, hold_and_tag);
    assert_true(text_equal(file_content("out"), buffer_text(&expected)));
    buffer_free(&in);
    buffer_free(&expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(lines_pass_byte_for_byte_across_buffers),
        IN_SCRATCH(passed_and_changed_lines_keep_their_order),
        IN_SCRATCH(frames_are_copied_or_supplied),
        IN_SCRATCH(amending_replaces_every_spelling_of_a_field),
        IN_SCRATCH(fields_and_notes_are_written_compactly),
        IN_SCRATCH(the_end_is_held_back_until_more_has_gone_well),
        IN_SCRATCH(held_lists_tags_and_notes_come_back_exactly),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
