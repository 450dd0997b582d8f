#include "values.h"

#include <ctype.h>

#include "stream/record.h"

bool value_is_missing(struct text text)
{
    text = text_trim(text);
    return text.size == 0 || text_is(text, "NA") || text_is(text, "N/A");
}

bool value_micros(struct text text, int64_t *nanos)
{
    return number_parse_scaled(text_trim(text), 3, nanos) <= NUMBER_ROUNDED &&
           *nanos <= TIME_LIMIT && *nanos >= -TIME_LIMIT;
}

bool value_address(struct text text, uint64_t *address)
{
    uint64_t base = text_take(&text, TEXT("0x")) || text_take(&text, TEXT("0X")) ? 16 : 10;

    *address = 0;
    for (size_t i = 0; i < text.size; i++) {
        int c = tolower((unsigned char)text.data[i]);

        if (!(base == 16 ? isxdigit(c) : isdigit(c)) ||
            __builtin_mul_overflow(*address, base, address) ||
            __builtin_add_overflow(*address, isdigit(c) ? c - '0' : c - 'a' + 10, address))
            return false;
    }
    return text.size > 0;
}

bool name_is_among(struct text name, const char *const *names)
{
    while (*names && !text_is(name, *names))
        names++;
    return *names != NULL;
}

bool is_first_time(struct intern *seen, struct text text)
{
    size_t known = seen->count;

    return intern_add(seen, 0, text) == known;
}

struct text take_last(struct text *text, char separator)
{
    size_t start = text->size;

    while (start > 0 && text->data[start - 1] != separator)
        start--;

    struct text last = text_after(*text, start);

    text->size = start ? start - 1 : 0;
    return last;
}

struct text take_line(struct text *text)
{
    const char *end = memchr(text->data, '\n', text->size);
    struct text line = text_between(text->data, end ? end : text_end(*text));

    *text = text_after(*text, line.size + (end != NULL));
    line.size -= text_ends(line, TEXT("\r"));
    return line;
}

struct text value_of(const struct json *value)
{
    if (json_is(value, JSON_STRING))
        return (struct text){value->raw.data + 1, value->raw.size - 2};
    return json_is(value, JSON_NUMBER) ? value->raw : TEXT("");
}

struct text value_text(const struct json *value, struct arena *arena)
{
    struct buffer scratch = {0};
    struct text text = json_is(value, JSON_NULL) ? TEXT("") : json_text(value, &scratch);

    if (scratch.data)
        text = arena_copy(arena, text);
    buffer_free(&scratch);
    return text;
}

struct cell value_cell(struct text text)
{
    struct text bare = text_trim(text);
    int64_t integer;
    double real;

    if (value_is_missing(bare))
        return (struct cell){0};
    if (number_parse_int(bare, &integer))
        return cell_of_int(integer);
    if (!number_parse_real(bare, &real))
        return cell_of_text(text);
    if (json_skip_value(bare) != text_end(bare))
        return cell_of_real(real);
    return (struct cell){CELL_JSON, (uint32_t)bare.size, .data = bare.data};
}

int value_compare_names(const char *a, const char *b)
{
    for (;; a++, b++) {
        size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");

        if (a_digits && b_digits && a_digits != b_digits)
            return a_digits < b_digits ? -1 : 1;
        if (*a != *b || !*a)
            return (unsigned char)*a - (unsigned char)*b;
    }
}

bool value_expect(const struct json *value, enum json_type type, int64_t *skipped)
{
    *skipped += value && value->type != JSON_NULL && value->type != type;
    return json_is(value, type);
}

double value_number(const struct json *value, int64_t *skipped)
{
    double number;

    if (json_real(value, &number) && isfinite(number))
        return number;
    if (value_expect(value, JSON_STRING, skipped) && !value_is_missing(value_of(value)))
        ++*skipped;
    return NAN;
}

double member_number(const struct json *object, const char *key, int64_t *skipped)
{
    return value_number(json_member(object, key), skipped);
}

const struct json *member_array(const struct json *object, const char *key, int64_t *skipped)
{
    const struct json *array = json_member(object, key);

    return value_expect(array, JSON_ARRAY, skipped) ? array : NULL;
}

double seven_digits(double value)
{
    double scale = pow(10, 6 - floor(log10(fabs(value))));

    return isnormal(scale) && scale >= 1 ? round(value * scale) / scale : value;
}
