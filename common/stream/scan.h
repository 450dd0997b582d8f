/* The pieces of the quick routes of parse.h. Each declines what it is not sure of. */
#ifndef STREAM_SCAN_H
#define STREAM_SCAN_H

#include "base/utf8.h"
#include "base/wide.h"
#include "stream/parse.h"

enum { INTEGER_DIGITS = 18 }; /* Any more could overflow. */

static inline bool guess_holds(const struct guess *guess, const char *at)
{
    return (((word_load(at) ^ guess->words[0]) & guess->masks[0]) |
            ((word_load(at + 8) ^ guess->words[1]) & guess->masks[1])) == 0 &&
           guess->size;
}

static inline bool guess_learn(struct guess *guess, struct text seen, unsigned meaning)
{
    if (seen.size > sizeof guess->words)
        return false;
    *guess = (struct guess){
        .words = {word_load(seen.data), word_load(seen.data + 8)},
        .masks = {word_mask(seen.size), seen.size > 8 ? word_mask(seen.size - 8) : 0},
        .size = (uint8_t)seen.size,
        .meaning = (uint8_t)meaning,
    };
    return true;
}

/* The closing quote of a string that has no escapes, or NULL. The line's end stops the search. */
static inline const char *find_quote(const char *at, const char *end)
{
    for (;;) {
        uint32_t point;

        at = wide_find_special(at);
        if (*at == '"')
            return at;

        size_t length = (unsigned char)*at >= 0x80 ? utf8_decode(at, end, &point) : 0;

        if (length == 0)
            return NULL;
        at += length;
    }
}

/* The end of 1 to 15 digits with no leading zero, or NULL. The caller checks what follows. */
static ALWAYS_INLINE const char *scan_digits(const char *at, int64_t *result)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    uint64_t first = word_load(at), marks = word_marks_non_digit(first);

    if (marks) {
        size_t count = word_first(marks);

        if (count == 0 || (*at == '0' && count > 1))
            return NULL;
        *result = (int64_t)word_digits_value(first, count);
        return at + count;
    }

    uint64_t second = word_load(at + 8);

    if (!(marks = word_marks_non_digit(second)) || *at == '0')
        return NULL;

    size_t count = word_first(marks);

    *result = (int64_t)(word_digits_value(first, 8) * powers[count] +
                        (count ? word_digits_value(second, count) : 0));
    return at + 8 + count;
}

/* The end of an integer as `struct value` defines one, or NULL. */
static ALWAYS_INLINE const char *scan_integer(const char *start, int64_t *result)
{
    const char *digits = start + (*start == '-'), *at = scan_digits(digits, result);

    if (!at && *digits != '0') {
        for (at = digits, *result = 0; (unsigned)(*at - '0') <= 9 && at - digits < INTEGER_DIGITS;
             at++)
            *result = 10 * *result + (*at - '0');
        at = at == digits || (unsigned)(*at - '0') <= 9 ? NULL : at;
    }
    if (!at || *at == '.' || (*at | 0x20) == 'e')
        return NULL;
    *result = *start == '-' ? -*result : *result;
    return at;
}

static ALWAYS_INLINE const char *scan_value(const char *at, const char *end, struct value *value)
{
    const char *after;

    value->is_integer = false;
    if (*at == '"') {
        if (!(after = find_quote(at + 1, end)))
            return NULL;
        value->type = JSON_STRING;
        value->text = text_between(at + 1, after);
        return after + 1;
    }
    if ((after = scan_integer(at, &value->integer))) {
        value->type = JSON_NUMBER;
        value->is_integer = true;
    } else if ((unsigned char)*at > ' ' && (after = json_skip_value(text_between(at, end))) &&
               !memchr(at, '\n', (size_t)(after - at))) {
        value->type = json_type_of(*at);
    } else {
        return NULL;
    }
    value->text = text_between(at, after);
    return after;
}

static const uint64_t steady_fields = FIELD_BIT(FIELD_PID) | FIELD_BIT(FIELD_TID) |
                                      FIELD_BIT(FIELD_DEVICE) | FIELD_BIT(FIELD_STREAM) |
                                      FIELD_BIT(FIELD_DOMAIN) | FIELD_BIT(FIELD_STEP) |
                                      FIELD_BIT(FIELD_PHASE) | FIELD_BIT(FIELD_LAYER);

static inline const char *scan_steady_value(const char *at, const char *end,
                                            struct member_guess *guess, struct value *value)
{
    if (guess_holds(&guess->repeat, at)) {
        *value = guess->value;
        value->text.data = at + (value->type == JSON_STRING);
        return at + guess->repeat.size - 1;
    }

    const char *after = scan_value(at, end, value);

    if (after && after < end && guess_learn(&guess->repeat, text_between(at, after + 1), 0))
        guess->value = *value;
    return after;
}

/* Reads `,"key":` the long way. Returns what follows, or NULL. */
static inline const char *scan_key(const char *at, const char *end, struct guess *guess,
                                   enum field *field)
{
    const char *quote = at[0] == ',' && at[1] == '"' ? find_quote(at + 2, end) : NULL;

    if (!quote || quote[1] != ':')
        return NULL;
    *field = field_named(text_between(at + 2, quote));
    if (*field == FIELD_KIND)
        return NULL;
    guess_learn(guess, text_between(at, quote + 2), *field);
    return quote + 2;
}

/* Reads `{"kind":"NAME"`. Returns what follows, or NULL. */
static inline const char *scan_kind(struct record_parser *parser, struct text line, enum kind *kind,
                                    struct text *name)
{
    if (!text_take(&line, TEXT("{\"kind\":\"")))
        return NULL;
    for (*kind = 0; *kind < KIND_UNKNOWN; ++*kind) {
        if (guess_holds(&parser->kinds[*kind], line.data)) {
            *name = kind_names[*kind];
            return line.data + parser->kinds[*kind].size;
        }
    }

    const char *quote = find_quote(line.data, text_end(line));

    if (!quote)
        return NULL;
    *name = text_between(line.data, quote);
    *kind = kind_named(*name);
    if (*kind != KIND_UNKNOWN)
        guess_learn(&parser->kinds[*kind], text_between(line.data, quote + 1), *kind);
    return quote + 1;
}

/* As scan_digits(), into the value of a time. */
static ALWAYS_INLINE const char *scan_time(const char *at, struct value *time)
{
    const char *after = scan_digits(at, &time->integer);

    time->text = text_between(at, after ? after : at);
    return after;
}

/* Reads members up to the closing brace, and returns that; or NULL, as for one of the `barred`. */
static ALWAYS_INLINE const char *scan_members(const char *at, const char *end,
                                              struct member_guess *guess, uint64_t barred,
                                              struct record *record)
{
    const struct member_guess *last = guess + GUESSED_KEYS - 1;
    uint64_t present = 0;
    uint32_t count = 0;

    for (; *at != '}'; guess += guess < last, count++) {
        struct guess *key = &guess->key;
        enum field field = (enum field)key->meaning;

        at = guess_holds(key, at) ? at + key->size : scan_key(at, end, key, &field);
        if (!at || *at == 'n' || barred & FIELD_BIT(field))
            return NULL;
        at = steady_fields & FIELD_BIT(field)
                 ? scan_steady_value(at, end, guess, &record->values[field])
                 : scan_value(at, end, &record->values[field]);
        if (!at)
            return NULL;
        present |= FIELD_BIT(field);
    }
    record->own_members = count;
    record->present |= present & ~FIELD_BIT(FIELD_UNKNOWN);
    record->written |= present & ~FIELD_BIT(FIELD_UNKNOWN);
    return at;
}

/* Reads the number of an abbreviated line's model. Returns what follows, or NULL. */
static ALWAYS_INLINE const char *scan_model(const struct record_parser *parser, const char *line,
                                            struct event_model **model)
{
    const char *at = line + strlen(ABBREVIATED_START);
    uint64_t word = word_load(at);
    size_t count = word_first(word_marks_non_digit(word) | UINT64_C(1) << 63);
    uint64_t number = count ? word_digits_value(word, count) : UINT64_MAX;

    *model = number < parser->model_capacity ? parser->models[number] : NULL;
    return *model ? at + count : NULL;
}

/* For scan_abbreviated(). */
const char *scan_own_members(struct record_parser *parser, struct text rest, struct record *record);

/* It passes NULL on. */
static ALWAYS_INLINE const char *scan_listed_time(const char *at, struct event_model *model,
                                                  enum field field)
{
    if (!at || !(model->present & FIELD_BIT(field)))
        return at;
    return *at == ',' ? scan_time(at + 1, &model->values[field]) : NULL;
}

/* Reads on from the model's number, in a text that may hold more lines. Returns the event's end. */
static ALWAYS_INLINE const char *scan_abbreviated(struct record_parser *parser,
                                                  struct event_model *model, struct text rest,
                                                  struct record *record)
{
    const char *at =
        scan_listed_time(scan_listed_time(rest.data, model, FIELD_TS), model, FIELD_DUR);

    at = scan_listed_time(scan_listed_time(at, model, FIELD_LAUNCH), model, FIELD_CALL_NS);
    if (!at || *at++ != ']')
        return NULL;
    model_apply(model, record);
    record->is_abbreviated = true;
    record->own_members = 0;
    return *at == '}' ? at + 1 : scan_own_members(parser, text_between(at, text_end(rest)), record);
}

/* An event's line, split where its model begins. */
struct line_start {
    enum kind kind;
    uint64_t times;
    struct value values[MODEL_TIMES];
    struct text members;
};

static ALWAYS_INLINE void line_start_take_time(struct line_start *start, struct text key,
                                               enum field field)
{
    struct text rest = start->members;
    const char *after =
        text_take(&rest, key) ? scan_time(rest.data, &start->values[field - FIELD_TS]) : NULL;

    if (after && (*after == ',' || *after == '}')) {
        start->times |= FIELD_BIT(field);
        start->members = text_between(after, text_end(rest));
    }
}

/* Reads the kind, and leaves the times among the members. False if the line is no compact event. */
static ALWAYS_INLINE bool line_start_take_kind(struct record_parser *parser, struct text line,
                                               struct line_start *start)
{
    struct text name;
    const char *at = scan_kind(parser, line, &start->kind, &name);

    if (!at || !kind_is_event(start->kind) || !text_ends(line, TEXT("}")))
        return false;
    start->times = 0;
    start->members = text_between(at, text_end(line) - 1);
    return true;
}

static ALWAYS_INLINE void line_start_take_times(struct line_start *start)
{
    line_start_take_time(start, TEXT(",\"ts_ns\":"), FIELD_TS);
    line_start_take_time(start, TEXT(",\"dur_ns\":"), FIELD_DUR);
    line_start_take_time(start, TEXT(",\"launch_ns\":"), FIELD_LAUNCH);
    line_start_take_time(start, TEXT(",\"call_ns\":"), FIELD_CALL_NS);
}

/* The model of an event that was just parsed, or NULL unless its line begins with its times. */
struct event_model *model_of_line(struct record_parser *parser, const struct record *event);

#endif
