#include "stream/reader.h"

#include "base/utf8.h"
#include "gzip.h"
#include "records.h"
#include "scratch.h"

/* Each source as "name( kind kind )". Valid until the next call. */
static struct text outline(struct list paths, bool partial)
{
    static struct buffer out;
    struct reader reader;

    out.size = 0;
    reader_open(&reader, paths);
    reader.partial = partial;
    reader.needs_order = true;
    while (reader_next_source(&reader)) {
        buffer_printf(&out, "%s( ", buffer_string(&reader.source));
        for (const struct record *record; (record = reader_next(&reader));) {
            bool incomplete = json_is(json_member(record_json(record), "incomplete"), JSON_TRUE);

            buffer_add(&out, incomplete ? TEXT("incomplete") : record_text(record, FIELD_KIND));
            buffer_add_char(&out, ' ');
        }
        buffer_add_char(&out, ')');
    }
    reader_close(&reader);
    return buffer_text(&out);
}

static void read_strictly(void)
{
    outline(ONLY_IN, false);
}

TEST(sound_streams_are_split_into_sources)
{
    static const struct {
        const char *stream, *outline;
    } cases[] = {
        {BEGIN("a") END, "a( )"},
        {BEGIN("a") MARK(9) END BEGIN("b\\t") MARK(1) END, "a( mark )b\t( mark )"},
        {MARK(1) BEGIN("a") END MARK(0), "in( mark )a( )in( mark )"},
        {RANGE(1, 9) RANGE(1, 0) MARK(1), "in( range range mark )"},
        {UTF8_BOM "{\"kind\":\"x\"}\r\n\n \r\n" UTF8_BOM "{ \"kind\": \"y\" }", "in( x y )"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", text_of(cases[i].stream));
        assert_text_is(outline(ONLY_IN, false), cases[i].outline);
    }
}

TEST(a_source_does_not_span_files)
{
    struct list paths = {.items = (const char *[]){"x", "y", "x"}, .count = 3};

    write_file("x", TEXT(MARK(1)));
    write_file("y", TEXT(BEGIN("a") MARK(1)));
    assert_text_is(outline(paths, true), "x( mark )a( mark incomplete )x( mark )");
}

TEST(a_broken_frame_is_fatal_or_noted)
{
    static const struct {
        const char *stream, *message, *outline;
    } cases[] = {
        {BEGIN("a") MARK(1), "line 2: the source has no end", "a( mark incomplete )"},
        {BEGIN("a") "{\"kind\":\"ma", "line 2: the source has no end", "a( incomplete )"},
        {BEGIN("a") BEGIN("b") END, "line 2: a source begins before", "a( incomplete )b( )"},
        {MARK(1) END, "line 2: an end record has no begin", "in( mark incomplete )"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", text_of(cases[i].stream));
        assert_dies(read_strictly, cases[i].message);
        assert_text_is(outline(ONLY_IN, true), cases[i].outline);
    }
}

TEST(no_cut_of_a_framed_source_passes)
{
    struct text stream = TEXT(BEGIN("a") MARK(1) END);

    for (stream.size--; stream.size-- > 0;) { /* Only the final newline may be missing. */
        write_file("in", stream);
        assert_dies(read_strictly, "profpipe: in: ");
    }
}

static void write_cut_gzip(struct text stream, size_t lost)
{
    struct buffer packed = {0};

    add_gzip_member(&packed, stream, GZIP_STORED);
    write_file("in", (struct text){packed.data, packed.size - GZIP_TRAILER_SIZE - lost});
    buffer_free(&packed);
}

TEST(cut_gzip_is_noted_with_or_without_a_frame)
{
    write_cut_gzip(TEXT(BEGIN("a") MARK(1) MARK(2)), 5);
    assert_text_is(outline(ONLY_IN, true), "a( mark incomplete )");
    write_cut_gzip(TEXT(MARK(1) MARK(2)), 5);
    assert_text_is(outline(ONLY_IN, true), "in( mark incomplete )");
    write_cut_gzip(TEXT(BEGIN("a") END BEGIN("b")), 5);
    assert_text_is(outline(ONLY_IN, true), "a( )in( incomplete )");
    write_cut_gzip(TEXT(BEGIN("a") END BEGIN("b")), strlen(BEGIN("b")));
    assert_text_is(outline(ONLY_IN, true), "a( )in( incomplete )");
}

TEST(a_cut_just_after_an_inner_brace_is_still_a_cut)
{
    write_file("in", TEXT(BEGIN("a") "{\"kind\":\"mark\",\"data\":{}"));
    assert_text_is(outline(ONLY_IN, true), "a( incomplete )");
}

TEST(bad_input_is_named_and_placed)
{
    static const struct {
        const char *stream, *message;
    } cases[] = {
        {"", "in: no records"},
        {"\n \n", "in: no records"},
        {"PK\3\4", "in: is a zip archive, not a profpipe stream"},
        {"{\n  \"kind\": \"mark\"\n}\n", "in: line 1: JSON that is spread over lines"},
        {MARK(1) "\n{\"kind\":\"x\",}\n", "in: line 3: column 13: malformed JSON"},
        {BEGIN("a") "{\"kind\":\"mark\"}", "in: line 2: the mark's ts_ns is missing"},
        {BEGIN("a") "{\"kind\":\"x\",}", "in: line 2: column 13: malformed JSON"},
        {"{\"kind\":\"begin\",\"format\":2}\n", "in: line 1: the stream is of format 2"},
        {MARK(2) MARK(1), "in: line 2: the mark at 1 ns is out of order"},
        {RANGE(1, 1) RANGE(1, 2), "in: line 2: the range at 1 ns is out of order"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", text_of(cases[i].stream));
        assert_dies(read_strictly, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(sound_streams_are_split_into_sources),
        IN_SCRATCH(a_source_does_not_span_files),
        IN_SCRATCH(a_broken_frame_is_fatal_or_noted),
        IN_SCRATCH(no_cut_of_a_framed_source_passes),
        IN_SCRATCH(cut_gzip_is_noted_with_or_without_a_frame),
        IN_SCRATCH(a_cut_just_after_an_inner_brace_is_still_a_cut),
        IN_SCRATCH(bad_input_is_named_and_placed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
