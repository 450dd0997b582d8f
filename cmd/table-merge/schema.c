#include "schema.h"

#include "base/alloc.h"
#include "json/escape.h"

#define SELECT_OTHERS "merge like reports, or choose other tables with --table"

static const char *const rule_names[] = {"", "sum", "min", "max", "ratio"};

static struct schema_column *column_named(struct schema *schema, struct text name,
                                          const struct reader *reader)
{
    uint32_t number = intern_add(&schema->names, 0, name);

    if (number < schema->count)
        return schema->columns[number];
    if (number == COLUMN_LIMIT)
        reader_die(reader, "the table '%.*s' has more than the limit of %d columns; drop some",
                   TEXT_BRIEF(schema->id), COLUMN_LIMIT);
    schema->count++;
    ALLOC_GROW(schema->columns, schema->capacity, schema->count);
    schema->columns[number] = alloc_zeroed(1, sizeof **schema->columns);
    *schema->columns[number] = (struct schema_column){intern_text(&schema->names, number), number};
    return schema->columns[number];
}

static struct schema_column *column_in(struct schema *schema, const struct json *name,
                                       const struct reader *reader)
{
    static struct buffer scratch;

    if (!json_is(name, JSON_STRING))
        reader_die(reader, "a column of the table '%.*s' has no name; see profpipe-stream(5)",
                   TEXT_BRIEF(schema->id));
    return column_named(schema, json_text(name, &scratch), reader);
}

/* Not even for a column that is kept by source: its spread would compare unlike figures. */
static void check_unit(const struct schema *schema, const struct schema_column *column,
                       const struct json *spec, const struct reader *reader)
{
    static struct buffer ours;
    struct text earlier = hints_get(&column->hints, "unit");
    const struct json *unit = json_member(spec, "unit");

    ours.size = 0;
    if (unit && !json_is(unit, JSON_NULL))
        add_plain_json(&ours, unit);
    if (!text_equal(earlier, buffer_text(&ours)))
        reader_die(reader,
                   "the column '%.*s' of the table '%.*s' has the unit %.*s, but %.*s in an "
                   "earlier source; " SELECT_OTHERS,
                   TEXT_BRIEF(column->name), TEXT_BRIEF(schema->id),
                   TEXT_BRIEF(ours.size ? buffer_text(&ours) : TEXT("(none)")),
                   TEXT_BRIEF(earlier.size ? earlier : TEXT("(none)")));
}

/* `claim` has the rule, operands and flag that `spec` gives the column. */
static void declare_column(struct schema *schema, struct schema_column *column,
                           const struct json *spec, struct schema_column claim,
                           const struct reader *reader)
{
    bool is_known = column->hints.is_set;

    if (is_known)
        check_unit(schema, column, spec, reader);
    hints_agree(&column->hints, spec,
                claim.rule == RULE_NONE || claim.rule == RULE_KEY
                    ? "\"name\" \"place\" \"merge\" \"of\""
                    : "\"name\" \"place\"");
    if (is_known && (column->rule != claim.rule || column->straggles != claim.straggles ||
                     column->of[0] != claim.of[0] || column->of[1] != claim.of[1]))
        reader_die(reader,
                   "the column '%.*s' of the table '%.*s' has another way to merge than in "
                   "an earlier source; " SELECT_OTHERS,
                   TEXT_BRIEF(column->name), TEXT_BRIEF(schema->id));
    column->rule = claim.rule;
    column->straggles = claim.straggles;
    memcpy(column->of, claim.of, sizeof claim.of);
    column->place = number_max(column->place, claim.place);
    column->declared_by = schema->headers;
}

const struct schema_column *schema_column(struct schema *schema, struct text name,
                                          const struct reader *reader)
{
    struct schema_column *column = column_named(schema, name, reader);

    if (column->declared_by != schema->headers)
        declare_column(schema, column, NULL,
                       (struct schema_column){
                           .place = COLUMN_LIMIT,
                           .rule = column->number < schema->key_count ? RULE_KEY : RULE_NONE},
                       reader);
    return column;
}

static void declare_key(struct schema *schema, const struct json *key, const struct reader *reader)
{
    size_t count = 0;
    bool is_same = true;

    JSON_EACH_ITEM (name, key)
        is_same &= column_in(schema, name, reader)->number == count++;
    if (schema->headers == 1)
        schema->key_count = count;
    if (!is_same || count != schema->key_count)
        reader_die(reader, "the table '%.*s' has %s; " SELECT_OTHERS, TEXT_BRIEF(schema->id),
                   schema->headers == 1 ? "a column twice in its key"
                                        : "another key than in an earlier source");
}

/* The column, if this header has it and sums it. */
static const struct schema_column *summed(struct schema *schema, const struct json *specs,
                                          const struct json *name, const struct reader *reader)
{
    JSON_EACH_ITEM (spec, specs) {
        const struct json *own = json_member(spec, "name");

        if (own && text_equal(own->raw, name->raw) &&
            json_string_is(json_member(spec, "merge"), "sum")) {
            const struct schema_column *column = column_in(schema, own, reader);

            return column->number < schema->key_count ? NULL : column;
        }
    }
    return NULL;
}

static struct schema_column claim_of(struct schema *schema, const struct json *specs,
                                     const struct json *spec, const struct reader *reader)
{
    const struct json *of = json_member(spec, "of");
    struct schema_column claim = {.straggles = json_is(json_member(spec, "straggles"), JSON_TRUE)};

    for (enum rule rule = RULE_SUM; rule < RULE_RATIO; rule++)
        if (json_string_is(json_member(spec, "merge"), rule_names[rule]))
            claim.rule = rule;
    if (json_string_is(json_member(spec, "merge"), rule_names[RULE_RATIO]) &&
        json_is(of, JSON_ARRAY) && of->count == 2) {
        const struct schema_column *above = summed(schema, specs, of + 1, reader);
        const struct schema_column *below = summed(schema, specs, of + 1 + of[1].span, reader);

        if (above && below) {
            claim.rule = RULE_RATIO;
            claim.of[0] = above;
            claim.of[1] = below;
        }
    }
    return claim;
}

void schema_declare(struct schema *schema, const struct json *header, int64_t place,
                    const struct reader *reader)
{
    const struct json *specs = json_member(header, "columns");
    int64_t position = 0;

    schema->headers++;
    json_int(json_member(header, "place"), &place);
    schema->place = number_max(schema->place, place);
    hints_agree(&schema->hints, header, "\"kind\" \"id\" \"key\" \"columns\" \"place\" \"merged\"");
    declare_key(schema, json_member(header, "key"), reader);
    JSON_EACH_ITEM (spec, specs) {
        struct schema_column *column = column_in(schema, json_member(spec, "name"), reader);
        struct schema_column claim = column->number < schema->key_count
                                         ? (struct schema_column){.rule = RULE_KEY}
                                         : claim_of(schema, specs, spec, reader);

        claim.place = position++;
        json_int(json_member(spec, "place"), &claim.place);
        declare_column(schema, column, spec, claim, reader);
    }
    for (size_t i = 0; i < schema->key_count; i++)
        schema_column(schema, schema->columns[i]->name, reader);
}

static int compare_columns(const void *first, const void *second)
{
    const struct schema_column *a = *(struct schema_column *const *)first,
                               *b = *(struct schema_column *const *)second;

    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return text_compare(a->name, b->name);
}

void schema_settle(struct schema *schema)
{
    if (schema->count > schema->key_count)
        qsort(schema->columns + schema->key_count, schema->count - schema->key_count,
              sizeof *schema->columns, compare_columns);
}

void schema_write_key(struct buffer *out, const struct schema *schema)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < schema->key_count; i++) {
        buffer_add_string(out, i ? "," : "");
        json_add_string(out, schema->columns[i]->name);
    }
    buffer_add_char(out, ']');
}

void schema_write(struct buffer *out, const struct schema *schema)
{
    buffer_add_string(out, "{\"id\":");
    json_add_string(out, schema->id);
    buffer_printf(out, ",\"place\":%lld", (long long)schema->place);
    hints_write(out, &schema->hints, "");
    buffer_add_string(out, ",\"key\":");
    schema_write_key(out, schema);
    buffer_add_string(out, ",\"columns\":[");
    for (size_t i = 0; i < schema->count; i++) {
        buffer_add_string(out, i ? ",{\"name\":" : "{\"name\":");
        json_add_string(out, schema->columns[i]->name);
        buffer_printf(out, ",\"place\":%lld", (long long)schema->columns[i]->place);
        hints_write(out, &schema->columns[i]->hints, "");
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}");
}

const struct schema_column *schema_straggling(const struct schema *schema)
{
    for (size_t i = 0; i < schema->count; i++)
        if (schema->columns[i]->straggles)
            return schema->columns[i];
    return NULL;
}

/* The first that the table is sorted by, or else the first time that it shows. */
const struct schema_column *schema_measure(const struct schema *schema)
{
    struct text sort = hints_get(&schema->hints, "sort");
    const struct schema_column *sorted = NULL, *timed = NULL;
    const char *earliest = NULL;
    struct buffer name = {0};

    for (size_t i = schema->key_count; i < schema->count; i++) {
        const struct schema_column *column = schema->columns[i];

        name.size = 0;
        json_add_string(&name, column->name);

        const char *at = text_find(sort, buffer_text(&name));

        if (at && (!sorted || at < earliest)) {
            sorted = column;
            earliest = at;
        }
        if (!timed && text_is(hints_get(&column->hints, "unit"), "\"ns\"") &&
            !hints_is_detail(&column->hints))
            timed = column;
    }
    buffer_free(&name);
    return sorted ? sorted : timed;
}

void schema_free(struct schema *schema)
{
    for (size_t i = 0; i < schema->count; i++) {
        hints_free(&schema->columns[i]->hints);
        free(schema->columns[i]);
    }
    free(schema->columns);
    hints_free(&schema->hints);
    intern_free(&schema->names);
}
