/* Streams: each line by the quick route against the general one, and the whole by the reader. */
#include "base/alloc.h"
#include "base/intern.h"
#include "harness.h"
#include "stream/reader.h"

static bool is_partial, keeps_models;
static uint64_t digest;

static void require_same(const struct record *a, const struct record *b)
{
    REQUIRE(a->kind == b->kind && a->present == b->present && a->written == b->written);
    for (enum field field = 0; field < FIELD_UNKNOWN; field++) {
        const struct value *x = &a->values[field], *y = &b->values[field];

        if (record_has(a, field))
            REQUIRE(x->type == y->type && text_equal(x->text, y->text) &&
                    x->is_integer == y->is_integer && (!x->is_integer || x->integer == y->integer));
    }
}

/* On a copy with no more room after it than the parser is promised. */
static void compare_routes(struct record_parser *parser, struct text given)
{
    static const char after[17] = "\n1,\"a\":\"}\"}1,\"}\"";
    char *copy = alloc_bytes(given.size + sizeof after);
    struct text line = {memcpy(copy, given.data, given.size), given.size};
    struct record quick, general;
    struct json_error error;

    memcpy(copy + line.size, after, sizeof after);

    bool is_sound = record_parse_general(parser, line, &general, &error);

    if (record_parse_quick(parser, line, &quick)) {
        REQUIRE(is_sound);
        require_same(&quick, &general);
    }
    free(copy);
}

static void read_stream(void)
{
    struct buffer scratch = {0};
    struct reader reader;
    struct sort_key key;

    digest = 0;
    reader_open(&reader, (struct list){.items = (const char *[]){"in"}, .count = 1});
    reader.partial = is_partial;
    reader.needs_order = !is_partial;
    reader.keeps_models = keeps_models;
    while (reader_next_source(&reader)) {
        for (const struct record *record; (record = reader_next(&reader));) {
            REQUIRE(json_is(record_json(record), JSON_OBJECT));
            digest = 31 * digest + intern_hash(0, record_whole_line(record));
            record_reopen(record, FIELD_BIT(FIELD_NAME), &scratch);
            for (enum field field = 0; field < FIELD_UNKNOWN; field++)
                digest += intern_hash(field, record_text(record, field));
            if (record_order(record, &key))
                digest += (uint64_t)key.minor + (uint64_t)record_end(record);
        }
    }
    reader_close(&reader);
    buffer_free(&scratch);
}

void fuzz(struct text data)
{
    struct record_parser *parser = alloc_zeroed(1, sizeof *parser);

    for (const char *at = data.data, *end; at < text_end(data); at = end + 1) {
        end = memchr(at, '\n', (size_t)(text_end(data) - at));
        end = end ? end : text_end(data);
        compare_routes(parser, text_between(at, end));
    }
    record_parser_free(parser);
    free(parser);

    put_file("in", data);
    is_partial = data.size % 2;
    keeps_models = false;

    bool is_whole = survives(read_stream);
    uint64_t at_once = digest;

    read_limit = 7 + data.size / 5;
    keeps_models = true;
    REQUIRE(survives(read_stream) == is_whole);
    REQUIRE(digest == at_once || text_starts(data, TEXT("\x1f\x8b")));
}
