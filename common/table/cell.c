#include "table/cell.h"

#include <math.h>

#include "json/escape.h"

static bool is_integer(struct text text)
{
    text_take(&text, TEXT("-"));
    return text.size > 0 && text_all_digits(text);
}

/* Absent where a double would lose the digits of an integer. */
static struct cell parse_number(struct text text)
{
    int64_t integer;
    double real;

    if (number_parse_int(text, &integer))
        return cell_of_int(integer);
    if (!is_integer(text) && number_parse_real(text, &real))
        return cell_of_real(real);
    if (text_is(text, "inf") || text_is(text, "-inf"))
        return cell_of_real(text.data[0] == '-' ? -INFINITY : INFINITY);
    return text_is(text, "nan") ? cell_of_real(NAN) : (struct cell){0};
}

/* Whether it is how a writer would have quoted an integer beyond 2^53. */
static bool is_quoted_integer(struct text text)
{
    int64_t value;

    return is_integer(text) && text.data[text.data[0] == '-'] != '0' &&
           number_parse_int(text, &value) &&
           (value > JSON_EXACT_LIMIT || value < -JSON_EXACT_LIMIT);
}

struct cell cell_read(const struct json *value, bool measured, struct buffer *scratch)
{
    struct text text = json_text(value, scratch);
    struct cell cell = {0};
    bool is_string = value->type == JSON_STRING;

    if (value->type == JSON_NUMBER || (is_string && (measured || is_quoted_integer(text))))
        cell = parse_number(text);
    if (cell.type == CELL_ABSENT && value->type != JSON_NULL) {
        cell = cell_of_text(text);
        cell.type = is_string ? CELL_TEXT : CELL_JSON;
    }
    return cell;
}

int cell_compare(struct cell a, struct cell b)
{
    if (cell_is_text(a) != cell_is_text(b))
        return cell_is_text(a) ? 1 : -1;
    if (cell_is_text(a))
        return text_compare(cell_text(a), cell_text(b));
    if (a.type == CELL_INT && b.type == CELL_INT)
        return COMPARE(a.integer, b.integer);

    double x = cell_number(a), y = cell_number(b);

    if (isnan(x) || isnan(y))
        return !isnan(x) - !isnan(y);
    return COMPARE(x, y);
}

void cell_add(struct cell *total, struct cell number)
{
    if (total->type == CELL_ABSENT)
        *total = number;
    else if (total->type == CELL_INT && number.type == CELL_INT)
        number_add(&total->integer, number.integer);
    else
        *total = cell_of_real(cell_number(*total) + cell_number(number));
}

void cell_write_exact(struct buffer *out, struct cell cell)
{
    if (cell.type == CELL_INT)
        buffer_add_int(out, cell.integer);
    else if (cell.type != CELL_REAL)
        buffer_add(out, cell_text(cell));
    else if (isfinite(cell.real))
        json_add_real(out, cell.real);
    else
        buffer_add_string(out, isnan(cell.real) ? "nan" : cell.real > 0 ? "inf" : "-inf");
}

void cell_write_json(struct buffer *out, struct cell cell)
{
    if (cell.type == CELL_INT)
        json_add_int(out, cell.integer);
    else if (cell.type == CELL_REAL)
        json_add_real(out, cell.real);
    else if (cell.type == CELL_TEXT)
        json_add_string(out, cell_text(cell));
    else
        buffer_add(out, cell_text(cell));
}
