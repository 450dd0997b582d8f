/*
 * One field may be a number in one version and a decimal string in the next. "NA", "N/A" and ""
 * mean that it was not measured, which is never the same as zero.
 */
#ifndef MSOP_DECODE_VALUES_H
#define MSOP_DECODE_VALUES_H

#include "table/write.h"

bool value_is_missing(struct text text);

/* Decimal microseconds, as nanoseconds. False if it is no number, or out of range. */
bool value_micros(struct text text, int64_t *nanos);

/* A decimal, or hexadecimal after "0x". */
bool value_address(struct text text, uint64_t *address);

/* A scalar without its quotes, escapes and all; "" for anything else. Enough for numbers. */
struct text value_of(const struct json *value);

/* Sets a cell to the number that the text is, else to the text; or, if it is missing, not at all.
 */
void table_set_value(struct table *table, size_t column, struct text text);

/* As strcmp(), but core2 comes before core10. */
int value_compare_names(const char *a, const char *b);

#endif
