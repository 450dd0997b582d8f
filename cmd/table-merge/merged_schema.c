#include "merged_schema.h"

#include "base/alloc.h"
#include "base/error.h"
#include "json/escape.h"

#define SELECT_OTHERS "leave one of them out, or give table-merge other tables with --table"

static struct merged_column *column_named(struct merged_schema *schema, struct text name)
{
    uint32_t number = intern_add(&schema->names, 0, name);

    if (number < schema->count)
        return schema->columns[number];
    if (number == COLUMN_LIMIT)
        reader_die(schema->reader,
                   "the table '%.*s' has more than the limit of %d columns; drop some",
                   TEXT_BRIEF(schema->id), COLUMN_LIMIT);
    schema->count++;
    ALLOC_GROW(schema->columns, schema->capacity, schema->count);
    schema->columns[number] = arena_alloc(&schema->memory, sizeof **schema->columns);
    *schema->columns[number] =
        (struct merged_column){intern_text(&schema->names, number), .number = number};
    return schema->columns[number];
}

/* The column of that name, if the latest header sums it. */
static const struct merged_column *summed(struct merged_schema *schema, struct text name)
{
    size_t index = schema_find(&schema->parsed, name);

    if (index == NO_COLUMN || schema->parsed.columns[index].merge != MERGE_SUM ||
        schema->parsed.columns[index].key)
        return NULL;
    return column_named(schema, name);
}

/* A key does not merge, and a ratio merges only if both of its columns are sums. */
static struct merged_column way_to_merge(struct merged_schema *schema,
                                         const struct schema_column *spec)
{
    if (spec->key)
        return (struct merged_column){.is_key = true};

    struct merged_column way = {.merge = spec->merge, .straggles = spec->straggles};

    for (size_t i = 0; spec->merge == MERGE_RATIO && i < COUNT_OF(way.of); i++)
        if (!(way.of[i] = summed(schema, spec->of[i])))
            return (struct merged_column){.straggles = spec->straggles};
    return way;
}

static const char *unit_for_message(struct text unit)
{
    return unit.size ? alloc_printf("\"%s\"", unit.data) : "(none)";
}

static void check_agreement(const struct merged_schema *schema, const struct merged_column *column,
                            const struct merged_column *way, struct text unit)
{
    /* Even a column that is kept by source needs one unit, since its spread compares sources. */
    if (!text_equal(column->unit, unit))
        die("%.*s: the column '%.*s' of the table '%.*s' has the unit %.80s, but %.80s in "
            "%.*s; " SELECT_OTHERS,
            TEXT_ARGS(schema->source), TEXT_BRIEF(column->name), TEXT_BRIEF(schema->id),
            unit_for_message(unit), unit_for_message(column->unit),
            TEXT_ARGS(column->first_source));
    if (column->merge != way->merge || column->straggles != way->straggles ||
        column->of[0] != way->of[0] || column->of[1] != way->of[1])
        die("%.*s: the column '%.*s' of the table '%.*s' has another way to merge than in "
            "%.*s; " SELECT_OTHERS,
            TEXT_ARGS(schema->source), TEXT_BRIEF(column->name), TEXT_BRIEF(schema->id),
            TEXT_ARGS(column->first_source));
}

/* `index` is that of a column of the latest header. */
static void declare_column(struct merged_schema *schema, size_t index)
{
    const struct schema_column *spec = &schema->parsed.columns[index];
    struct merged_column *column = column_named(schema, spec->name);
    struct merged_column way = way_to_merge(schema, spec);
    int64_t place = spec->json ? (int64_t)index : COLUMN_LIMIT;

    if (column->declared_by) {
        check_agreement(schema, column, &way, spec->unit);
    } else {
        column->unit = arena_copy(&schema->memory, spec->unit);
        column->first_source = schema->source;
    }
    hints_agree(&column->hints, spec->json,
                way.merge == MERGE_NONE ? "\"name\" \"place\" \"merge\" \"of\""
                                        : "\"name\" \"place\"");
    json_int(json_member(spec->json, "place"), &place);
    column->place = number_max(column->place, place);
    column->merge = way.merge;
    column->is_key = way.is_key;
    column->straggles = way.straggles;
    column->spread = spec->spread && !spec->key;
    memcpy(column->of, way.of, sizeof way.of);
    column->declared_by = schema->headers;
}

const struct merged_column *merged_schema_column(struct merged_schema *schema, struct text name)
{
    const struct merged_column *column = column_named(schema, name);

    if (column->declared_by != schema->headers)
        declare_column(schema, schema_add(&schema->parsed, name, schema->reader));
    return column;
}

static void declare_key(struct merged_schema *schema)
{
    const struct schema *parsed = &schema->parsed;

    if (schema->headers == 1) {
        schema->key_count = parsed->key_count;
        schema->first_source = schema->source;
    }

    bool is_same = parsed->key_count == schema->key_count;

    for (size_t i = 0; i < parsed->key_count; i++)
        is_same &= column_named(schema, parsed->columns[parsed->key[i]].name)->number == i;
    if (!is_same && schema->headers == 1)
        reader_die(
            schema->reader,
            "the table '%.*s' has a column twice in its key; choose other tables with --table",
            TEXT_BRIEF(schema->id));
    if (!is_same)
        die("%.*s: the table '%.*s' has another key than in %.*s; " SELECT_OTHERS,
            TEXT_ARGS(schema->source), TEXT_BRIEF(schema->id), TEXT_ARGS(schema->first_source));
}

void merged_schema_declare(struct merged_schema *schema, const struct json *header, int64_t place,
                           struct text source)
{
    schema->source = source;
    schema_free(&schema->parsed);
    schema_read(&schema->parsed, schema->id, header, schema->reader);
    schema->headers++;
    json_int(json_member(header, "place"), &place);
    schema->place = number_max(schema->place, place);
    hints_agree(&schema->hints, header, "\"kind\" \"id\" \"key\" \"columns\" \"place\" \"merged\"");
    declare_key(schema);
    for (size_t i = 0; i < schema->parsed.column_count; i++)
        if (schema->parsed.columns[i].json || schema->parsed.columns[i].key)
            declare_column(schema, i);
}

static int compare_columns(const void *first, const void *second)
{
    const struct merged_column *a = *(struct merged_column *const *)first,
                               *b = *(struct merged_column *const *)second;

    return a->place != b->place ? COMPARE(a->place, b->place) : text_compare(a->name, b->name);
}

void merged_schema_settle(struct merged_schema *schema)
{
    struct json_parser parser = {0};
    struct json_error error;
    struct buffer header = {0};

    if (schema->count > schema->key_count)
        qsort(schema->columns + schema->key_count, schema->count - schema->key_count,
              sizeof *schema->columns, compare_columns);
    merged_schema_write(&header, schema);
    schema_free(&schema->parsed);
    schema_read(&schema->parsed, schema->id, json_parse(&parser, buffer_text(&header), &error),
                schema->reader);
    for (size_t i = 0; i < schema->count; i++) {
        schema->columns[i]->agreed = &schema->parsed.columns[i];
        schema->columns[i]->spread &= schema->parsed.columns[i].spread;
    }
    json_parser_free(&parser);
    buffer_free(&header);
}

void merged_schema_write_key(struct buffer *out, const struct merged_schema *schema)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < schema->key_count; i++) {
        buffer_add_string(out, i ? "," : "");
        json_add_string(out, schema->columns[i]->name);
    }
    buffer_add_char(out, ']');
}

void merged_schema_write(struct buffer *out, const struct merged_schema *schema)
{
    buffer_add_string(out, "{\"id\":");
    json_add_string(out, schema->id);
    buffer_printf(out, ",\"place\":%lld", (long long)schema->place);
    hints_write(out, &schema->hints, "");
    buffer_add_string(out, ",\"key\":");
    merged_schema_write_key(out, schema);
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

const struct merged_column *merged_schema_straggling(const struct merged_schema *schema)
{
    for (size_t i = 0; i < schema->count; i++)
        if (schema->columns[i]->straggles)
            return schema->columns[i];
    return NULL;
}

const struct merged_column *merged_schema_spread(const struct merged_schema *schema)
{
    for (size_t i = 0; i < schema->count; i++)
        if (schema->columns[i]->spread)
            return schema->columns[i];
    return NULL;
}

const struct merged_column *merged_schema_find(const struct merged_schema *schema, const char *name)
{
    size_t index = schema_find(&schema->parsed, text_of(name));

    return index < schema->count ? schema->columns[index] : NULL;
}

/* The table's first sort column, or else its first column of times that is not a detail. */
const struct merged_column *merged_schema_measure(const struct merged_schema *schema)
{
    for (size_t i = 0; i < schema->parsed.sort_count; i++) {
        size_t index = schema_find(&schema->parsed, schema->parsed.sort[i]);

        if (index >= schema->key_count && index < schema->count)
            return schema->columns[index];
    }
    for (size_t i = schema->key_count; i < schema->count; i++)
        if (text_is(schema->columns[i]->unit, "ns") && !schema->columns[i]->agreed->detail)
            return schema->columns[i];
    return NULL;
}
