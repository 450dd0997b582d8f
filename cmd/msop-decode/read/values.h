/*
 * Values as the profiler writes them. A field may be a number in one version and a decimal string
 * in the next. "NA", "N/A" and "" mean that it was not measured, which is never the same as zero.
 */
#ifndef MSOP_DECODE_VALUES_H
#define MSOP_DECODE_VALUES_H

#include <math.h>

#include "base/intern.h"
#include "table/cell.h"

bool value_is_missing(struct text text);

/* Decimal microseconds, as nanoseconds. False if it is no number, or out of range. */
bool value_micros(struct text text, int64_t *nanos);

/* A decimal, or hexadecimal after "0x". */
bool value_address(struct text text, uint64_t *address);

/* A number if the text is one, and otherwise the text. Absent if it is missing. */
struct cell value_cell(struct text text);

/* As strcmp(), but core2 comes before core10. */
int value_compare_names(const char *a, const char *b);

/* Whether it is one of the names, which end in a NULL. */
bool name_is_among(struct text name, const char *const *names);

/* Adds it to the set, and says whether it was not there before. */
bool is_first_time(struct intern *seen, struct text text);

/* Takes what follows the last separator off the end, and the separator too; or else everything. */
struct text take_last(struct text *text, char separator);

/* Takes a line off the front, and returns it without its LF or CRLF. */
struct text take_line(struct text *text);

/* A scalar without its quotes, escapes and all; "" for anything else. Enough for numbers. */
struct text value_of(const struct json *value);

/* As json_text(), but "" for null. It lasts as long as both the document's text and the arena. */
struct text value_text(const struct json *value, struct arena *arena);

/* These add 1 to `skipped` for a value of the wrong shape. An absent value or null is not wrong. */
bool value_expect(const struct json *value, enum json_type type, int64_t *skipped);
double value_number(const struct json *value, int64_t *skipped); /* NAN if there is none */
double member_number(const struct json *object, const char *key, int64_t *skipped);
const struct json *member_array(const struct json *object, const char *key, int64_t *skipped);

/* 0 for anything but an array. */
static inline int64_t item_count(const struct json *array)
{
    return json_is(array, JSON_ARRAY) ? array->count : 0;
}

/* NAN only if both are. */
static inline double sum_of_known(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

/* Drops the digits that the profiler's 32-bit floats never had. */
double seven_digits(double value);

#endif
