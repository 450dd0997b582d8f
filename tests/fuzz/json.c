/* JSON: jsmn's tree against the outline's, and every value through the accessors and back. */
#include "json/json.h"
#include "harness.h"
#include "json/escape.h"

static struct json_parser by_jsmn, by_outline, unfolding, rereading;

/* Returns the value after `outlined`. */
static const struct json *compare(const struct json *outlined, const struct json *whole,
                                  int levels_to_fold, bool is_item)
{
    const struct json *next = outlined + 1;

    REQUIRE(outlined->type == whole->type && outlined->raw.data == whole->raw.data &&
            outlined->raw.size == whole->raw.size);
    if (is_item && levels_to_fold == 0) {
        compare(json_unfold(&unfolding, outlined), whole, -1, false);
    } else {
        REQUIRE(outlined->count == whole->count);
        for (const struct json *part = whole + 1; part < whole + whole->span; part += part->span)
            next = compare(next, part, levels_to_fold - 1, whole->type == JSON_ARRAY);
    }
    REQUIRE(next == outlined + outlined->span);
    return next;
}

static const struct json *reread(struct buffer *written)
{
    struct json_error error;
    const struct json *value = json_parse(&rereading, buffer_text(written), &error);

    REQUIRE(value);
    written->size = 0;
    return value;
}

static void write_and_reread(const struct json *value)
{
    static struct buffer written, scratch[2];
    int64_t integers[2];
    double reals[2];

    if (value->type == JSON_STRING) {
        struct text content = json_text(value, &scratch[0]);

        json_add_string(&written, content);
        REQUIRE(text_equal(json_text(reread(&written), &scratch[1]), content));
    }
    if (json_int(value, &integers[0])) {
        json_add_int(&written, integers[0]);
        REQUIRE(json_int(reread(&written), &integers[1]) && integers[0] == integers[1]);
    }
    if (json_real(value, &reals[0])) {
        json_add_real(&written, reals[0]);
        json_real(reread(&written), &reals[1]);
    }
}

void fuzz(struct text data)
{
    struct json_error error, its_error;
    const struct json *root = json_parse(&by_jsmn, data, &error);

    REQUIRE(root || error.offset <= data.size);
    REQUIRE((json_validate(data, &its_error) > 0) == (root != NULL));
    for (int depth = JSON_FOLD_NOTHING; depth <= 2; depth++) {
        const struct json *outline = json_outline(&by_outline, data, depth, &its_error);

        REQUIRE(root ? outline != NULL : !outline && its_error.offset == error.offset);
        if (root)
            compare(outline, root, depth, false);
    }
    for (size_t i = 0; root && i < root->span; i++)
        write_and_reread(root + i);
}
