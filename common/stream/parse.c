#include "stream/parse.h"

#include "base/alloc.h"
#include "io/read_ahead.h"
#include "stream/scan.h"
#include "json/escape.h"

bool record_parse_quick(struct record_parser *parser, struct text line, struct record *record)
{
    record->values = record->own_values;
    record->present = record->written = FIELD_BIT(FIELD_KIND);

    const char *at = scan_kind(parser, line, &record->kind, &record->values[FIELD_KIND].text);

    record->values[FIELD_KIND].type = JSON_STRING;
    record->values[FIELD_KIND].is_integer = false;
    return at && scan_members(at, text_end(line), parser->members[record->kind], 0, record) ==
                     text_end(line) - 1;
}

/* Unescaped strings are gathered in one buffer, which must have room for them all. */
static struct text content_of(const struct json *value, struct buffer *unescaped)
{
    if (value->type != JSON_STRING)
        return value->raw;

    size_t start = unescaped->size;

    json_unescape(unescaped, (struct text){value->raw.data + 1, value->raw.size - 2});
    return text_after(buffer_text(unescaped), start);
}

static bool is_short_integer(struct text text)
{
    text_take(&text, TEXT("-"));
    return text.size <= INTEGER_DIGITS && text_all_digits(text);
}

bool record_parse_general(struct record_parser *parser, struct text line, struct record *record,
                          struct json_error *error)
{
    const struct json *root = json_parse(&parser->json, line, error);

    if (!root)
        return false;
    parser->unescaped.size = 0;
    buffer_reserve(&parser->unescaped, line.size);
    record->values = record->own_values;
    record->present = record->written = 0;
    JSON_EACH_KEY (key, root) {
        const struct json *json = json_value_of(key);
        enum field field = field_named(content_of(key, &parser->unescaped));
        struct value *value = &record->values[field];

        if (field == FIELD_UNKNOWN)
            continue;
        *value = (struct value){.text = content_of(json, &parser->unescaped), .type = json->type};
        value->is_integer = json->type == JSON_NUMBER && is_short_integer(value->text) &&
                            number_parse_int(value->text, &value->integer);
        record->written |= FIELD_BIT(field);
        record->present &= ~FIELD_BIT(field);
        if (json->type != JSON_NULL)
            record->present |= FIELD_BIT(field);
    }
    if (!record_has(record, FIELD_KIND) || record->values[FIELD_KIND].type != JSON_STRING) {
        *error = (struct json_error){0, "not an object with a \"kind\""};
        return false;
    }
    record->kind = kind_named(record->values[FIELD_KIND].text);
    return true;
}

static bool reject(struct record *event, enum field field, const char *fault,
                   struct json_error *error)
{
    static _Thread_local char cause[120];

    snprintf(cause, sizeof cause, "the %s's %s %s", kind_names[event->kind].data,
             field_names[field].data, fault);
    *error = (struct json_error){0, cause};
    return false;
}

/* Also takes a time that another tool wrote as "12" or 12.0. */
static inline bool check_time(struct record *event, enum field field, bool required,
                              struct json_error *error)
{
    struct value *value = &event->values[field];

    if (!record_has(event, field))
        return !required || reject(event, field, "is missing", error);
    if (value->is_integer)
        return true;
    if (!number_parse_int(value->text, &value->integer))
        return reject(event, field, "is not a whole number of nanoseconds", error);
    return (value->integer >= -TIME_LIMIT && value->integer <= TIME_LIMIT) ||
           reject(event, field, "is beyond 4e18", error);
}

static bool check_event(struct record *event, struct json_error *error)
{
    bool is_work = kind_is_gpu_work(event->kind), is_span = kind_is_span(event->kind);

    if (!check_time(event, FIELD_TS, !is_work, error) ||
        !check_time(event, FIELD_DUR, is_work || is_span, error) ||
        !check_time(event, FIELD_LAUNCH, false, error) ||
        !check_time(event, FIELD_CALL_NS, false, error) ||
        !check_time(event, FIELD_EVENT_NS, false, error))
        return false;
    if (record_time(event, FIELD_DUR) < 0)
        return reject(event, FIELD_DUR, "is negative", error);
    return record_end(event) <= TIME_LIMIT || reject(event, FIELD_DUR, "ends beyond 4e18", error);
}

static bool parse_and_check(struct record_parser *parser, struct text line, struct record *record,
                            struct json_error *error)
{
    return (record_parse_quick(parser, line, record) ||
            record_parse_general(parser, line, record, error)) &&
           (!kind_is_event(record->kind) || check_event(record, error));
}

static bool parse_expansion(struct record_parser *parser, struct record *record,
                            struct json_error *error)
{
    memset(buffer_reserve(&parser->expansion, INPUT_PADDING), 0, INPUT_PADDING);
    record->line = buffer_text(&parser->expansion);
    return parse_and_check(parser, record->line, record, error);
}

static bool fail(const char *cause, struct json_error *error)
{
    *error = (struct json_error){0, cause};
    return false;
}

struct event_model *model_of_line(struct record_parser *parser, const struct record *event)
{
    struct line_start start;

    if (!line_start_take_kind(parser, event->line, &start) || start.kind != event->kind)
        return NULL;
    line_start_take_times(&start);
    if (start.times != (event->written & TIME_FIELDS) || start.times & ~event->present)
        return NULL;
    for (enum field field = FIELD_TS; field < FIELD_TS + MODEL_TIMES; field++)
        if (record_has(event, field) &&
            event->values[field].text.data != start.values[field - FIELD_TS].text.data)
            return NULL;
    return model_new(event, start.members);
}

/* Copies a declared event without its gaps, and notes how far from its start they are. */
static bool take_gaps(const struct json *event, struct buffer *line, struct model_gaps *gaps)
{
    line->size = gaps->count = 0;
    JSON_EACH_KEY (key, event) {
        if (!json_string_is(key, "_")) {
            buffer_add_char(line, line->size ? ',' : '{');
            buffer_add(line, json_member_raw(key));
        } else if (gaps->count == MODEL_GAPS) {
            return false;
        } else {
            gaps->offsets[gaps->count++] = line->size;
        }
    }
    buffer_add_char(line, '}');
    return true;
}

/* The event in a declaration is parsed as a line of its own. */
static bool declare_model(struct record_parser *parser, const struct record *declaration,
                          struct json_error *error)
{
    const struct json *member = json_member(record_json(declaration), "event");
    struct record event;
    struct model_gaps gaps;
    struct event_model *model;
    int64_t number;

    if (!record_int(declaration, FIELD_ID, &number) || number < 0 || number >= MODEL_LIMIT ||
        !json_is(member, JSON_OBJECT) || !take_gaps(member, &parser->expansion, &gaps) ||
        !parse_expansion(parser, &event, error) || !(model = model_of_line(parser, &event)))
        return fail("a _model is damaged", error);

    size_t start = event.line.size - 1 - model->members.size;

    for (size_t i = 0; i < gaps.count; i++)
        gaps.offsets[i] = size_max(gaps.offsets[i], start) - start;
    model->gaps = gaps;
    model->number = (uint32_t)number;
    ALLOC_GROW(parser->models, parser->model_capacity, (size_t)number + 1);
    free(parser->models[number]);
    parser->models[number] = model;
    return true;
}

const char *scan_own_members(struct record_parser *parser, struct text rest, struct record *record)
{
    const char *brace =
        scan_members(rest.data, text_end(rest), parser->tags,
                     record->written | TIME_FIELDS | FIELD_BIT(FIELD_EVENT_NS), record);

    return brace ? brace + 1 : NULL;
}

/* Where a tag overrides the model, or needs the general route, the line is written out. */
static bool parse_abbreviated(struct record_parser *parser, struct text line, struct record *record,
                              struct json_error *error)
{
    struct event_model *model;
    const char *times = scan_model(parser, line.data, &model);

    if (times && scan_abbreviated(parser, model, text_between(times, text_end(line)), record) ==
                     text_end(line))
        return true;
    parser->expansion.size = 0;
    if (!times || !model_expand(model, line, &parser->expansion))
        return fail("an abbreviated event fits no earlier _model, so lines were lost or changed",
                    error);
    record->model = NULL;
    record->is_abbreviated = false;

    return parse_expansion(parser, record, error);
}

bool record_parse(struct record_parser *parser, struct text line, struct record *record,
                  struct json_error *error)
{
    record->line = line;
    record->in_place = record->is_abbreviated = false;
    record->model = NULL;
    record->tree = &parser->json;
    record->expansion = &parser->expansion;
    if (text_starts(line, TEXT(ABBREVIATED_START)))
        return parse_abbreviated(parser, line, record, error);
    if (parser->finds_models && endings_recall(parser, line, record))
        return true;
    if (!parse_and_check(parser, line, record, error))
        return false;
    endings_learn(parser, record);
    return record->kind != KIND_MODEL || declare_model(parser, record, error);
}

void record_parser_free(struct record_parser *parser)
{
    json_parser_free(&parser->json);
    buffer_free(&parser->unescaped);
    buffer_free(&parser->expansion);
    for (size_t i = 0; i < parser->model_capacity; i++)
        free(parser->models[i]);
    free(parser->models);
    endings_free(&parser->endings);
}
