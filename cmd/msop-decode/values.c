#include "values.h"

#include <ctype.h>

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

struct text value_of(const struct json *value)
{
    if (json_is(value, JSON_STRING))
        return (struct text){value->raw.data + 1, value->raw.size - 2};
    return json_is(value, JSON_NUMBER) ? value->raw : TEXT("");
}

void table_set_value(struct table *table, size_t column, struct text text)
{
    struct text bare = text_trim(text);
    int64_t integer;
    double real;

    if (value_is_missing(bare))
        return;
    if (number_parse_int(bare, &integer))
        table_int(table, column, integer);
    else if (json_skip_value(bare) == text_end(bare) && number_parse_real(bare, &real))
        table_value(table, column, &(struct value){.text = bare, .type = JSON_NUMBER});
    else if (number_parse_real(bare, &real))
        table_real(table, column, real);
    else
        table_text(table, column, text);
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
