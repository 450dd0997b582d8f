/* Numbers that may be absent, on their way from a frame to a table. */
#ifndef MSOP_DECODE_READINGS_H
#define MSOP_DECODE_READINGS_H

#include <math.h>

#include "section.h"

/* Counts what has not the shape that it should. All zero to begin with. */
struct readings {
    int64_t misfits;
};

/* These give NAN for what was not measured, and for a misfit. Strings may hold the numbers. */
double reading_of(struct readings *readings, const struct json *value);
double reading_member(struct readings *readings, const struct json *object, const char *key);

/* Whether it has the type. A list that the writer never filled is null or absent: no misfit. */
bool readings_expect(struct readings *readings, const struct json *value, enum json_type type);

/* `where` is such as "frame type 8". Writes nothing if all was well. */
void readings_warn(const struct readings *readings, struct section *section, const char *where);

/* How many items an array has; 0 for anything else. */
static inline int64_t readings_count(const struct json *array)
{
    return json_is(array, JSON_ARRAY) ? array->count : 0;
}

/* An absent reading adds nothing, and a total stays absent until one is added. */
static inline double reading_sum(double total, double reading)
{
    return isnan(total) ? reading : isnan(reading) ? total : total + reading;
}

/* Sets a cell, unless the reading is not finite. A fraction keeps eight decimals. */
void reading_put(struct table *table, size_t column, double reading);

/* Sets a cell to a string's text, unless it is empty or absent. */
void reading_put_label(struct table *table, size_t column, const struct json *label);

#endif
